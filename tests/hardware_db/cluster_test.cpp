#include "hardware_db/cluster/bill_of_materials.hpp"
#include "hardware_db/cluster/racks.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

double quantity_of(const std::vector<BillLine>& bill, const std::string& item) {
  double quantity = 0;
  for (const BillLine& line : bill) quantity += line.item.find(item) != std::string::npos ? line.quantity : 0;
  return quantity;
}

std::vector<BillLine> bill_for(const ClusterSpec& spec, const char* currency = "USD", const SiteSpec& site = {}) {
  return bill_of_materials(resolve_cluster(spec, catalog()), resolve_site(site, currency, catalog()), catalog());
}

}  // namespace

TEST_CASE("fabrics have the switch counts of NVIDIA's SuperPOD reference designs") {
  const auto [ports, nics, leaves, spines, cores] =
      GENERATE(table<int, int, int, int, int>({{64, 512, 16, 8, 0},
                                               {64, 2048, 64, 32, 0},
                                               {64, 4096, 128, 128, 64},
                                               {64, 16384, 512, 512, 256},
                                               {144, 576, 8, 4, 0},
                                               {144, 10368, 144, 72, 0}}));
  const FabricSize size = must(size_fabric(nics, ports, 1));
  CHECK(std::tuple(size.leaves, size.spines, size.cores) == std::tuple(leaves, spines, cores));
  CHECK(size.leaf_spine_links == nics);
}

TEST_CASE("oversubscription trades uplinks for ports down") {
  const FabricSize size = must(size_fabric(480, 64, 3));  // 48 down and 16 up
  CHECK(size.leaves == 10);
  CHECK(size.leaf_spine_links == 160);
  CHECK(must(size_fabric(64, 64, 1)).switches() == 1);
  CHECK_FALSE(size_fabric(32 * 32 * 32 / 4 + 1, 32, 1));
}

TEST_CASE("catalogue values keep their source and their estimate mark") {
  const Gpu& h100 = catalog().gpus.at("H100-SXM");
  CHECK(h100.tensor_tflops.value() == 989);
  CHECK_FALSE(h100.tensor_tflops.provenance.is_estimate());
  CHECK(h100.pcie_gen.provenance.is_estimate());
  CHECK(h100.price.provenance.as_of == "2026-10-19");
  CHECK(catalog().gpus.at("V100-SXM2-32").tensor_tflops.value() == 125);  // FP16, as it has no BF16
}

TEST_CASE("every GPU can be bought in nodes of one to eight, on every fabric") {
  for (const Gpu& gpu : catalog().gpus.records) {
    for (const Fabric& fabric : catalog().fabrics.records) {
      for (const int per_node : {1, 2, 4, 8}) {
        CAPTURE(gpu.id, fabric.id, per_node);
        const ClusterSpec spec{{{gpu.id, per_node, 3}}, fabric.id};
        const NodeGroup group = resolve_cluster(spec, catalog()).groups.front();
        REQUIRE(group.nameplate.value() > per_node * gpu.tdp_w.value());
        const auto bill = bill_for(spec);
        REQUIRE(std::ranges::all_of(bill, [](const BillLine& l) {
          return Money{} < l.low && l.low <= l.amount && l.amount <= l.high && !l.provenance.source.empty();
        }));
      }
    }
  }
}

TEST_CASE("every cloud offer names a known GPU, fabric and region") {
  for (const CloudOffer& offer : catalog().offers) {
    CAPTURE(offer.instance);
    CHECK(catalog().gpus.find(offer.gpu) != nullptr);
    CHECK(catalog().fabrics.find(offer.fabric) != nullptr);
    CHECK(catalog().regions.find(offer.region.value_or("eastus")) != nullptr);
  }
}

TEST_CASE("four HGX H100 nodes on InfiniBand come to a hand-counted bill") {
  const auto bill = bill_for({{{"H100-SXM", 8, 4}}, "ib-ndr-400", {}, {}, {{"parallel-flash", 100}}});
  CHECK(bill.front().amount.amount() == Approx(4 * 250'141.80));
  CHECK(quantity_of(bill, "QM9700") == 1);
  CHECK(quantity_of(bill, "ConnectX-7") == 0);  // in the server's price
  CHECK(quantity_of(bill, "Twin-port") == 16);
  CHECK(quantity_of(bill, "fibre") == 32);
  CHECK(quantity_of(bill, "Rack") == 4);  // two such nodes would pass an air-cooled rack's 17.5 kW
  const double network = 37'692.5 + 16 * 1218.5 + 32 * 875 + 32 * 155 + 1000;
  const double storage_network = 8 * 659 + 15'500 + 8 * 325;
  const double service = 2 * 15'000 + 16 * 10;  // management and login nodes, and management cables
  CHECK(total(bill).amount() ==
        Approx(4 * 250'141.80 + service + network + storage_network + 100 * 1250 + 4 * 2622 + 8 * 2971));
}

TEST_CASE("one card in one host needs no fabric and no rack") {
  const auto bill = bill_for({{{"H100-PCIe", 1, 1}}}, "CHF");
  REQUIRE(bill.size() == 3);  // host, card and default scratch
  CHECK(bill[1].amount.amount() == Approx(24'500 / 1.12 * 0.93).margin(0.01));
}

TEST_CASE("a price in the plan replaces the catalogue's") {
  const auto bill = bill_for(
      {{{.gpu = "L40S", .gpus_per_node = 2, .count = 1, .price = 30'000}}, {}, {}, {}, {{"nfs-hdd", 10, 50}}}, "EUR");
  CHECK(total(bill).amount() == 30'500);
  CHECK(bill.front().provenance.grade == "plan");
}

TEST_CASE("broken limits say by how much") {
  const Cluster cluster = resolve_cluster({{{"B200", 8, 1}, {"MI355X", 8, 1}}, "roce-100"}, catalog());
  const std::string text =
      joined(broken_limits(cluster, resolve_site({.max_it_kw = 20, .max_rack_kw = 14.5}, "EUR", catalog())));
  CHECK_THAT(text, Contains("30.8 kW is 10.8 kW over the room's 20.0 kW"));  // 14.3 + 15 + switches and management
  CHECK_THAT(text, Contains("MI355X node draws 15.0 kW, which is 500 W over") && !Contains("B200 node"));
  CHECK_THAT(text, Contains("needs direct liquid cooling"));
}

}  // namespace rackcast::test
