#include "hardware_db/cluster/fleet.hpp"

#include <random>

#include "hardware_db/cluster/racks.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

Fleet fleet_from(const ClusterSpec& spec, const SiteSpec& site = {}, double lead_months = 0) {
  return {spec, {5, lead_months, 3}, resolve_site(site, "USD", catalog()), catalog()};
}

double ordered(const Fleet& fleet, int year, const std::string& item) {
  double quantity = 0;
  for (const BillLine& line : fleet.bill(year))
    quantity += line.item.find(item) != std::string::npos ? line.quantity : 0;
  return quantity;
}

double spent(const Fleet& fleet, int year = 1) { return total(fleet.bill(year)).amount(); }

NodeGroupSpec dgx_nodes(int count) { return {.gpu = "H100-SXM", .count = count, .server = "dgx-h100"}; }

NodeGroupSpec as_owned(NodeGroupSpec group) {
  group.owned = true;
  return group;
}

NodeGroupSpec bought_in(int year, NodeGroupSpec group) {
  group.buy_year = year;
  return group;
}

constexpr const char* kNdrSwitch = "Compute: InfiniBand NDR switch";

}  // namespace

TEST_CASE("a fleet that is bought at once has the bill of its cluster") {
  const ClusterSpec spec{.nodes = {dgx_nodes(12), {"L40S", 4, 3}, {.count = 2, .cpus = 128}},
                         .storage = {{"nfs-nvme", 200}}};
  const SiteSpec room{.own_room = true};
  const auto whole =
      bill_of_materials(resolve_cluster(spec, catalog()), resolve_site(room, "USD", catalog()), catalog());
  const auto lines = fleet_from(spec, room).bill(1);
  CHECK(std::ranges::equal(lines, whole, {}, &BillLine::item, &BillLine::item));
  CHECK(total(lines) == total(whole));
}

TEST_CASE("an extension reuses free ports, service nodes, racks and cooling") {
  // Six nodes take 48 of a switch's 64 ports, so two more fit and a third does not.
  const SiteSpec room{.max_it_kw = 120, .own_room = true};
  ClusterSpec spec{.nodes = {as_owned(dgx_nodes(6)), dgx_nodes(2)}, .held{.racks = 8}};
  const Fleet fits = fleet_from(spec, room);
  for (const char* item : {kNdrSwitch, "Management node", "Login node", "Rack", "Cooling plant"})
    CHECK(ordered(fits, 1, item) == 0);
  CHECK(ordered(fits, 1, "Node with") == 2);
  CHECK(ordered(fits, 1, "400G adapter transceiver") == 16);

  spec.nodes[1].count = 3;
  CHECK(ordered(fleet_from(spec, room), 1, kNdrSwitch) == 1);
  spec.nodes[1].count = 1;
  spec.held.free_ports = 4;
  CHECK(ordered(fleet_from(spec, room), 1, kNdrSwitch) == 1);
  spec.held.free_ports = 8;
  CHECK(ordered(fleet_from(spec, room), 1, kNdrSwitch) == 0);
}

TEST_CASE("cooling is bought for the power beyond what the plant can cool") {
  // The estate takes 40 kW, and a DGX H100 is rated at 10.2 kW.
  const ClusterSpec spec{.nodes = {as_owned(dgx_nodes(6)), dgx_nodes(1)}, .held{.cooling_kw = 45, .it_kw = 40}};
  const Fleet fleet = fleet_from(spec, {.own_room = true});
  CHECK(fleet.at(0).nameplate() / kKilowatt == Approx(50.2));
  CHECK(ordered(fleet, 1, "Cooling plant") == 6);
}

TEST_CASE("new nodes take the ports and racks of retired ones, but not their cables") {
  NodeGroupSpec old = as_owned(dgx_nodes(8));
  old.retire_year = 3;
  const Fleet fleet = fleet_from({.nodes = {old, bought_in(3, dgx_nodes(8))}}, {}, 6);
  CHECK(spent(fleet, 1) == 0);
  for (const char* item : {kNdrSwitch, "Login node", "Rack"}) CHECK(ordered(fleet, 3, item) == 0);
  CHECK(ordered(fleet, 3, "400G adapter transceiver") == 64);
  CHECK(std::tuple(fleet.at(1.99).gpus(), fleet.at(2.25).gpus(), fleet.at(2.5).gpus()) == std::tuple(64, 0, 64));
  REQUIRE(fleet.periods_in(3).size() == 2);
  CHECK(fleet.periods_in(3).front().awaits_delivery);
  CHECK_FALSE(fleet.periods_in(3).front().precedes_first_delivery);
}

TEST_CASE("each order has its own delivery time and warranty") {
  NodeGroupSpec old = as_owned(dgx_nodes(1));
  old.age_years = 1;
  NodeGroupSpec slow = bought_in(2, dgx_nodes(2));
  slow.lead_months = 15;
  slow.warranty_years = 5;
  const Fleet fleet = fleet_from({.nodes = {old, dgx_nodes(1), slow, bought_in(6, dgx_nodes(9))}}, {}, 3);
  std::vector<std::pair<double, double>> dates;
  for (const Acquisition& item : fleet.acquisitions()) {
    if (item.kind == Acquisition::Kind::kNodes) dates.emplace_back(item.delivered, must(item.warranty_end));
  }
  CHECK(dates == std::vector<std::pair<double, double>>{{0, 2}, {0.25, 3.25}, {2.25, 7.25}});
  CHECK(ordered(fleet, 2, "Node with") == 2);
  CHECK(fleet.periods().front().precedes_first_delivery);
  CHECK(std::tuple(fleet.at(0).gpus(), fleet.at(2).gpus(), fleet.at(4.9).gpus()) == std::tuple(8, 16, 32));
}

TEST_CASE("nodes on a fabric of their own get its switch, and leave the old one alone") {
  NodeGroupSpec old = as_owned(dgx_nodes(4));
  old.fabric = "ib-hdr-200";
  const Fleet fleet = fleet_from({.nodes = {dgx_nodes(2), old}, .fabric = "ib-ndr-400"});
  CHECK(ordered(fleet, 1, kNdrSwitch) == 1);
  CHECK(ordered(fleet, 1, "HDR") == 0);
  const Cluster& cluster = fleet.at(0);
  REQUIRE(cluster.fabrics.size() == 2);
  CHECK(cluster.fabrics[cluster.groups[1].fabric].size.node_links == 32);
}

TEST_CASE("storage of one tier that is bought in steps forms one file system") {
  const auto throughput = [](const std::vector<StorageSpec>& storage, double time) {
    return fleet_from({.nodes = {dgx_nodes(32)}, .storage = storage}).at(time).working_storage().throughput.value();
  };
  const std::vector<StorageSpec> phased{{"parallel-flash", 500}, {.tier = "parallel-flash", .tb = 500, .buy_year = 3}};
  CHECK(throughput(phased, 0) == throughput({{"parallel-flash", 500}}, 0));
  CHECK(throughput(phased, 2) == throughput({{"parallel-flash", 1000}}, 0));
}

TEST_CASE("storage on the compute fabric is limited by that fabric") {
  // Four hosts with one 10 Gb/s link each cannot read more than 5 GB/s together.
  ClusterSpec spec{.nodes = {dgx_nodes(4)},
                   .fabric = "tcp-10",
                   .storage = {{"parallel-flash", 250}},
                   .storage_fabric = kSharedFabric};
  const BytesPerSecond shared = resolve_cluster(spec, catalog()).working_storage().throughput;
  CHECK(shared <= 5 * kGigabytePerSecond);
  spec.storage_fabric = "tcp-10";
  CHECK(shared == resolve_cluster(spec, catalog()).working_storage().throughput);
}

TEST_CASE("one NVL72 gets a login node and a network for its 18 trays") {
  const Fleet fleet = fleet_from({.nodes = {{"GB200", 72, 1}}}, {.cooling = "liquid"});
  CHECK(ordered(fleet, 1, "Login node") == 1);
  CHECK(fleet.at(0).storage_fabric_size.switches() == 1);
  CHECK(fleet.at(0).storage_fabric_size.node_links == 18 + 2);
  CHECK(fleet.at(0).management_switches > 0);
}

TEST_CASE("a GPU's price changes the price of its node, and nothing else") {
  const auto [gpu, gpus] =
      GENERATE(table<std::string, int>({{"L40S", 4}, {"H100-SXM", 8}, {"RTX-PRO-6000-Server", 2}}));
  const ClusterSpec spec{.nodes = {{gpu, gpus, 1}}};
  const Cluster listed = resolve_cluster(spec, catalog());
  std::vector<double> prices;
  for (const char* price : {"5000", "6000"}) {
    const Catalog quoted = Catalog::with({{"gpu", gpu, "price", price, "USD"}});
    const Cluster cluster = resolve_cluster(spec, quoted);
    CHECK(cluster.groups.front().server->id == listed.groups.front().server->id);
    CHECK(cluster.nameplate() == listed.nameplate());
    prices.push_back(total(bill_of_materials(cluster, resolve_site({}, "USD", quoted), quoted)).amount());
  }
  CHECK(prices[1] - prices[0] == Approx(1000 * gpus));
}

TEST_CASE("CPU-only nodes take power, racks and ports, and have no GPUs") {
  const Cluster cluster =
      resolve_cluster({.nodes = {dgx_nodes(1), {.count = 10, .cpus = 96, .power_w = 800}}}, catalog());
  CHECK(std::tuple(cluster.nodes(), cluster.cpu_nodes(), cluster.gpus()) == std::tuple(1, 10, 8));
  CHECK((cluster.nameplate() - cluster.support_power()) / kKilowatt == Approx(10.2 + 8));
  CHECK(cluster.fabric_size.node_links == 8 + 10);
}

TEST_CASE("in random estates, one more node costs about one node, however the estate is split") {
  const std::vector<NodeGroupSpec> types{dgx_nodes(1), {"H200-SXM", 8}, {"A100-SXM-80", 4},
                                         {"L40S", 8},  {"H100-NVL", 4}, {"RTX-PRO-6000-Server", 4}};
  const std::vector<std::string> fabrics{"ib-ndr-400", "ib-hdr-200", "roce-100", "tcp-25"};
  std::mt19937 random(16);  // NOLINT(bugprone-random-generator-seed,cert-msc*): the test must be repeatable
  constexpr int kDraws = 200;
  double ratios = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    const NodeGroupSpec& node = types[random() % types.size()];
    const SiteSpec site{.own_room = random() % 2 == 0};
    ClusterSpec spec{.nodes = {as_owned(node), node}, .fabric = fabrics[random() % fabrics.size()]};
    spec.nodes[0].count = 2 + static_cast<int>(random() % 60);
    CAPTURE(node.gpu, spec.nodes[0].count, must(spec.fabric));
    const double added = spent(fleet_from(spec, site));
    const double alone = spent(fleet_from({.nodes = {node}}, site));
    CHECK(added >= 0.95 * alone);
    // At worst, the node is the one that needs another leaf switch, spine switch and rack.
    CHECK(added <= 1.1 * alone + 130'000);
    ratios += added / alone;

    --spec.nodes[0].count;
    spec.nodes.push_back(as_owned(node));
    CHECK(spent(fleet_from(spec, site)) == added);
  }
  CHECK(ratios / kDraws < 1.15);
}

TEST_CASE("a cluster that is bought in random steps costs no more than one bought at once") {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed,cert-msc*): the test must be repeatable
  for (int draw = 0; draw < 50; ++draw) {
    ClusterSpec phased;
    int nodes = 0;
    for (int year = 1; year <= 3; ++year)
      nodes += phased.nodes.emplace_back(bought_in(year, dgx_nodes(2 + static_cast<int>(random() % 20)))).count;
    const Fleet fleet = fleet_from(phased, {.own_room = true}, 4);
    const double at_once = spent(fleet_from({.nodes = {dgx_nodes(nodes)}}, {.own_room = true}));
    const double in_steps = spent(fleet, 1) + spent(fleet, 2) + spent(fleet, 3);
    CAPTURE(nodes);
    CHECK(in_steps <= at_once + 1);
    CHECK(in_steps >= 0.9 * at_once);
  }
}

}  // namespace rackcast::test
