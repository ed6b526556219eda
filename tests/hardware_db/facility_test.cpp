#include <cmath>

#include "hardware_db/cluster/bill_of_materials.hpp"
#include "hardware_db/cluster/racks.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

Site site(const SiteSpec& spec = {}) { return resolve_site(spec, "USD", catalog()); }
Cluster dgx(int nodes) { return resolve_cluster({{{"H100-SXM", 8, nodes, "dgx-h100"}}}, catalog()); }

double quantity(const std::vector<BillLine>& bill, const std::string& start) {
  double sum = 0;
  for (const BillLine& line : bill) sum += line.item.starts_with(start) ? line.quantity : 0;
  return sum;
}

}  // namespace

TEST_CASE("a rack fills up by power, by units or by weight, whichever binds") {
  // A DGX H100 takes 10.2 kW and 8 units, and weighs 131 kg.
  const auto [spec, most] = GENERATE(table<SiteSpec, int>(
      {{{.max_rack_kw = 25}, 2}, {{.max_rack_kw = 100}, 5}, {{.max_rack_kw = 100, .max_rack_kg = 400}, 3}}));
  const Cluster cluster = dgx(30);
  const Site room = site(spec);
  const std::vector<Rack> racks = pack_racks(cluster, room);
  CHECK(racks.front().contents.at("8 x H100-SXM node") == most);
  double kw = 0;
  for (const Rack& rack : racks) {
    CHECK(rack.units <= 42);
    CHECK(rack.kg <= room.rack_kg);
    CHECK(rack.kw <= room.rack_limit / kKilowatt + 1e-9);
    kw += rack.count * rack.kw;
  }
  CHECK(kw == Approx(cluster.nameplate() / kKilowatt));
}

TEST_CASE("too many racks and too much weight are each told with their size") {
  const std::string sentences =
      joined(broken_limits(dgx(4), site({.max_racks = 1, .rack_units = 6, .max_rack_kg = 100})));
  CHECK_THAT(sentences,
             Contains("over the room's 1.") && Contains("31 kg over a rack's 100 kg") && Contains("2 over a rack's 6"));
}

TEST_CASE("shared storage gets a network of its own, unless it is to share the fabric") {
  // 8 nodes, 2 storage servers with two ports each, and a management and a login node.
  ClusterSpec spec{{{"H100-SXM", 8, 8, "dgx-h100"}}, "ib-ndr-400", {}, {}, {{"parallel-flash", 500}}};
  auto bill = bill_of_materials(resolve_cluster(spec, catalog()), site(), catalog());
  CHECK(quantity(bill, "Storage: 100G adapter") == 8 + 4 + 2);
  CHECK(quantity(bill, "Storage: 100GbE switch") == 1);
  CHECK(quantity(bill, "Compute: InfiniBand NDR switch") == 1);
  CHECK(quantity(bill, "Management: Management cable") == 2 * (8 + 2 + 2) + 2);
  spec.storage_fabric = kSharedFabric;
  bill = bill_of_materials(resolve_cluster(spec, catalog()), site(), catalog());
  CHECK(quantity(bill, "Storage: ") == 0);
  CHECK(quantity(bill, "Compute: 400G adapter (") == 6);
  CHECK(quantity(bill, "Compute: InfiniBand NDR switch") > 1);  // 70 ports no longer fit one
}

TEST_CASE("what is owned already costs nothing to buy and no carbon to make") {
  const Cluster owned = resolve_cluster({{{.gpu = "A100-SXM-80", .count = 4, .owned = true}}}, catalog());
  const auto bill = bill_of_materials(owned, site(), catalog());
  CHECK(total(bill) == Money{});
  CHECK(total(bill, &BillLine::owned_value) > Money(500'000));
  CHECK(embodied_kg(owned, catalog().rules) == 0);
  CHECK(embodied_kg(dgx(1), catalog().rules) == Approx(1312 + 131 * 15));
}

TEST_CASE("empty slots are bought for, and filled, in their year") {
  const ClusterSpec spec{{{.gpu = "L40S", .gpus_per_node = 1, .count = 3, .gpu_slots = 4, .fill_year = 3}}};
  CHECK(resolve_cluster(spec, catalog(), 2).gpus() == 3);
  const Cluster full = resolve_cluster(spec, catalog(), 3);
  CHECK(full.gpus() == 12);
  CHECK((full.nameplate() - resolve_cluster(spec, catalog()).nameplate()).value() == Approx(9 * 350));
  CHECK(quantity(bill_of_materials(full, site(), catalog()), "L40S GPU") == 3);
  CHECK(quantity(bill_for_slots(full, 3, site(), catalog()), "L40S GPU") == 9);
  CHECK(bill_for_slots(full, 4, site(), catalog()).empty());
}

TEST_CASE("a power cap lowers the nameplate by its watts, and compute by less") {
  const Cluster capped = resolve_cluster({{{.gpu = "H100-SXM", .server = "dgx-h100", .power_cap_w = 413}}}, catalog());
  CHECK(capped.nameplate().value() == Approx(10'200 - 8 * 287));
  // 413 W is half way from the idle 126 W to 700 W.
  CHECK(capped.groups[0].gpu->tensor_tflops.value() == Approx(989 * std::cbrt(0.5)).epsilon(0.005));
  CHECK(capped.groups[0].gpu->memory_gbs.value() == 3350);
}

TEST_CASE("one's own room buys its cooling plant and pays no rent") {
  CHECK(quantity(bill_of_materials(dgx(1), site({.own_room = true}), catalog()), "Cooling plant") == 11);
  CHECK(quantity(bill_of_materials(dgx(1), site(), catalog()), "Cooling plant") == 0);
  CHECK(site({.own_room = true}).space_per_kw_month.value() == 0);
}

}  // namespace rackcast::test
