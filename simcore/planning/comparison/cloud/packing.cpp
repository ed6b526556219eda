#include "simcore/planning/comparison/cloud/packing.hpp"

#include "hardware_db/support/hash.hpp"
#include "simcore/planning/cache/cache_folder.hpp"

namespace rackcast {
namespace {

/// Hashes all that `pack_jobs` reads.
std::string packing_key(const Demand& demand, const std::vector<MarketChoice>& choices) {
  std::vector<double> numbers;
  const auto add = [&](auto... values) { (numbers.push_back(static_cast<double>(values)), ...); };
  const std::vector<Job>& jobs = demand.trace->jobs;
  Hasher hasher;
  hasher.add("packing " + build_stamp());
  const auto flush = [&] {
    hasher.add(to_bytes(numbers));
    numbers.clear();
  };
  add(demand.span.value(), jobs.size(), choices.size());
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    add(jobs[index].submit.value(), jobs[index].runtime.value(), demand.kind_of_job[index]);
    if (constexpr std::size_t kBlock = 2048; numbers.size() >= kBlock) flush();
  }
  for (const auto& [market, baselines] : choices) {
    add(market->startup.value(), market->idle.value(), market->offers.size(), baselines.size());
    for (const CloudOffer& offer : market->offers) add(offer.gpus);
    for (const Baseline& baseline : baselines) {
      add(baseline.offer.value_or(market->offers.size()), baseline.cloud_time_scale,
          baseline.offer ? paid_slots(baseline, market->offers[*baseline.offer]) : 0);
    }
  }
  flush();
  return hasher.hex();
}

std::string packings_as_bytes(const std::vector<PackedJobs>& packings) {
  std::vector<double> numbers;
  for (const PackedJobs& packed : packings) {
    numbers.push_back(static_cast<double>(packed.delayed));
    for (const PoolUse& pool : packed.pools) {
      numbers.insert(numbers.end(),
                     {pool.paid.value(), pool.occupied.value(), static_cast<double>(pool.layers.size())});
      numbers.insert(numbers.end(), pool.layers.begin(), pool.layers.end());
    }
  }
  return to_bytes(numbers);
}

std::vector<PackedJobs> packings_from(const std::string& bytes, const std::vector<MarketChoice>& choices) {
  const std::vector<double> numbers = from_bytes<double>(bytes);
  std::size_t read = 0;
  const auto next = [&] { return numbers.at(read++); };
  std::vector<PackedJobs> packings;
  for (const MarketChoice& choice : choices) {
    PackedJobs& packed = packings.emplace_back(
        PackedJobs{std::vector<PoolUse>(choice.market->offers.size()), static_cast<std::size_t>(next())});
    for (PoolUse& pool : packed.pools) {
      pool.paid = Seconds(next());
      pool.occupied = Seconds(next());
      pool.layers.resize(static_cast<std::size_t>(next()));
      for (double& layer : pool.layers) layer = next();
    }
  }
  return packings;
}

}  // namespace

double PackedJobs::cost_at(const CloudMarket& market) const {
  double cost = 0;
  for (std::size_t offer = 0; offer < pools.size(); ++offer)
    cost += pools[offer].paid / kHour * market.offers[offer].per_hour.value();
  return cost;
}

int paid_slots(const Baseline& baseline, const CloudOffer& offer) {
  return baseline.slots > 0 ? baseline.slots : static_cast<int>(baseline.instances) * offer.gpus;
}

PackedJobs pack_jobs(const Demand& demand, const std::vector<Baseline>& baselines, const CloudMarket& market) {
  std::vector<InstancePool> pools;
  pools.reserve(market.offers.size());
  for (const CloudOffer& offer : market.offers) pools.emplace_back(offer.gpus, market.startup, market.idle);
  PackedJobs packed;
  for (std::size_t index = 0; index < demand.trace->jobs.size(); ++index) {
    const Job& job = demand.trace->jobs[index];
    const Baseline& baseline = baselines[demand.kind_of_job[index]];
    if (!baseline.offer) continue;
    const bool waits = pools[*baseline.offer].add(job.submit, job.submit + job.runtime * baseline.cloud_time_scale,
                                                  paid_slots(baseline, market.offers[*baseline.offer]));
    packed.delayed += waits ? 1 : 0;
  }
  packed.pools.reserve(pools.size());
  for (InstancePool& pool : pools) packed.pools.push_back(std::move(pool).finish(demand.span));
  return packed;
}

std::vector<PackedJobs> pack_in_markets(const Demand& demand, const std::vector<MarketChoice>& choices,
                                        const std::optional<std::filesystem::path>& cache) {
  constexpr std::size_t kFewJobs = 20'000;  // in all markets together; they take no longer to pack than to store
  const std::optional<CacheFolder> folder = cache && demand.trace->jobs.size() * choices.size() > kFewJobs
                                                ? std::optional(CacheFolder(*cache))
                                                : std::nullopt;
  const std::string key = folder ? packing_key(demand, choices) : "";
  if (const auto bytes = folder ? folder->load(CacheEntryKind::kReplay, key) : std::nullopt)
    return packings_from(*bytes, choices);
  std::vector<PackedJobs> packings;
  packings.reserve(choices.size());
  for (const auto& [market, baselines] : choices) packings.push_back(pack_jobs(demand, baselines, *market));
  if (folder) folder->store(CacheEntryKind::kReplay, key, packings_as_bytes(packings));
  return packings;
}

}  // namespace rackcast
