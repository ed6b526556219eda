// The plan keys under "search" and "uncertainty".
#include "hardware_db/support/limits.hpp"
#include "simcore/planning/plan/sections.hpp"

namespace rackcast::sections {
namespace {

void refuse_archive_tiers(const JsonField& json, const FieldScope& scope) {
  for (const JsonField& id : json.elements()) {
    if (catalog_in(scope).tiers.at(id.text()).role == StorageTier::Role::kArchive)
      id.fail("this is an archive, from which no job can run. Name a tier that jobs can read.");
  }
}

}  // namespace

TableOf<SearchSpec> search_fields() {
  constexpr const char* kCommon = "a standard set";
  TableOf<SearchSpec> t;
  t.add("wait_hours", &SearchSpec::wait_hours, "P95 wait limit in year 1")
      .unit("h")
      .range(0, 1e5)
      .by_default("no limit")
      .advanced()
      .help("In year 1, 95% of jobs must start within this time. To limit every year, give a wait target.");
  t.add("min_vram_gb", &SearchSpec::min_vram_gb, "Minimum VRAM")
      .unit("GB")
      .range(1, 10'000)
      .by_default("what jobs need")
      .help("The least memory that each new GPU must have.");
  gpu_id(t.add("gpus", &SearchSpec::gpus, "GPUs")).by_default("current models").help("The GPU models to try.");
  t.add("gpus_per_node", &SearchSpec::gpus_per_node, "GPUs per node")
      .range(1, kMaxGpusPerNode)
      .by_default(kCommon)
      .advanced()
      .help("The node sizes to try.");
  t.add("max_nodes", &SearchSpec::max_nodes, "Maximum nodes")
      .range(1, limit::kNodesInGroup)
      .by_default("no limit")
      .help("The most nodes to buy, over all years.");
  t.add("mixes", &SearchSpec::mixes, "Try mixes of two node types")
      .help("Also tries designs that combine two node types.");
  fabric_id(t.add("fabrics", &SearchSpec::fabrics, "Fabrics"))
      .by_default(kCommon)
      .advanced()
      .help("The fabrics to try.");
  tier_id(t.add("tiers", &SearchSpec::tiers, "Storage tiers"))
      .check(refuse_archive_tiers)
      .by_default(kCommon)
      .advanced()
      .help("The tiers to try as the jobs' working storage. An archive is not allowed.");
  t.add("storage_tb", &SearchSpec::storage_tb, "Storage")
      .unit("TB")
      .range(0.1, 1e7)
      .by_default("as needed")
      .advanced()
      .help("The capacity of the working storage.");
  t.add("burst", &SearchSpec::burst, "Try cloud bursting")
      .help("Also tries designs that send long-waiting jobs to the cloud.");
  t.add("burst_after_hours", &SearchSpec::burst_after_hours, "Burst after waiting")
      .unit("h")
      .range(0, 1e5)
      .by_default("automatic")
      .advanced()
      .help("The queue waits to try as the threshold for cloud bursting.");
  t.add("effort", &SearchSpec::effort, "Replays")
      .range(10, 1e6)
      .by_default("set by trace size")
      .advanced()
      .help("The number of trace replays to spend. Each covers one fleet in one year.");
  t.add("max_designs", &SearchSpec::max_designs, "Maximum designs")
      .range(2, 1000)
      .advanced()
      .help("The most designs to report.");
  return t;
}

TableOf<UncertaintySpec> uncertainty_fields() {
  TableOf<UncertaintySpec> t;
  t.add("speed_ups", &UncertaintySpec::speed_ups, "Speed-ups")
      .percentage()
      .range(0, 1)
      .help("The relative spread of each job class's speed-up exponent.");
  t.add("hardware_prices", &UncertaintySpec::hardware_prices, "Hardware prices")
      .percentage()
      .range(0, 1)
      .help("The relative spread of catalogue hardware prices. Your own prices stay fixed.");
  t.add("cloud_prices", &UncertaintySpec::cloud_prices, "Cloud prices")
      .percentage()
      .range(0, 1)
      .help("The relative spread of instance prices.");
  t.add("growth", &UncertaintySpec::growth, "Demand growth")
      .percentage()
      .range(0, 0.5)
      .help("The spread that is added to the yearly growth rate.");
  t.add("tariff", &UncertaintySpec::tariff, "Electricity price")
      .percentage()
      .range(0, 1)
      .help("The relative spread of the electricity price.");
  t.add("waits", &UncertaintySpec::waits, "Queue model")
      .percentage()
      .range(0, 20)
      .by_default("from a backtest, where the plan has one")
      .help("The relative error of replayed waits, which widens their ranges.");
  random_seed(t.add("seed", &UncertaintySpec::seed, "Random seed"))
      .advanced()
      .help("The same seed always gives the same Monte Carlo samples.");
  return t;
}

}  // namespace rackcast::sections
