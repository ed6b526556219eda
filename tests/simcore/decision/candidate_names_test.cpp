#include "simcore/planning/plan/names/candidate_names.hpp"

#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/plan/names/design_name.hpp"
#include "tests/support/catch.hpp"

namespace rackcast {
namespace {

using NameEdit = std::function<void(ClusterSpec&)>;

void edit_first(Plan& plan, const NameEdit& change) {
  const Plan before = plan;
  change(plan.candidates.front().cluster);
  keep_names_true(before, plan);
}

std::string name_after(const std::string& name, const ClusterSpec& cluster, const NameEdit& change) {
  Plan plan{.candidates{{name, cluster}}};
  edit_first(plan, change);
  return plan.candidates.front().name;
}

NameEdit to_nodes(int count, std::size_t group = 0) {
  return [=](ClusterSpec& cluster) { cluster.nodes[group].count = count; };
}

NameEdit to_gpu(const std::string& gpu, std::size_t group = 0) {
  return [=](ClusterSpec& cluster) { cluster.nodes[group].gpu = gpu; };
}

ClusterSpec four_h100_nodes() { return {{{"H100-SXM", 8, 4}}, "roce-100"}; }

}  // namespace

TEST_CASE("a typed name follows the node count, and its other words stay", "[names]") {
  const auto [old, now] = GENERATE(table<std::string, std::string>({
      {"32 H100, 100GbE", "48 H100, 100GbE"},
      {"32 x H100-SXM (2)", "48 x H100-SXM"},
      {"32xH100 for 2027", "48xH100 for 2027"},
      {"32 × h100s", "48 × h100s"},
      {"4 x 8 H100", "6 x 8 H100"},
      {"Four H100 nodes", "Six H100 nodes"},
      {"4 nodes of 8 H100", "6 nodes of 8 H100"},
      {"Room 32: 32 GPUs", "Room 32: 48 GPUs"},
      {"Option 4", "Option 4"},
      {"Option 2 H100 (2027)", "Option 2 H100 (2027)"},
  }));
  CHECK(name_after(old, four_h100_nodes(), to_nodes(6)) == now);
}

TEST_CASE("a typed name follows the GPU model, the fabric and the power cap", "[names]") {
  CHECK(name_after("32 H100, 100GbE", four_h100_nodes(), to_gpu("H200-SXM")) == "32 H200, 100GbE");
  CHECK(name_after("32 H100 SXM now", four_h100_nodes(), to_gpu("H100-NVL")) == "32 H100 NVL now");
  CHECK(name_after("32 H100, 100GbE", four_h100_nodes(), [](ClusterSpec& c) { c.fabric = "ib-ndr-400"; }) ==
        "32 H100, InfiniBand");
  const ClusterSpec capped{{{.gpu = "H200-SXM", .count = 32, .power_cap_w = 550}}};
  CHECK(name_after("256 H200 at 550 W", capped, [](ClusterSpec& c) { c.nodes[0].power_cap_w = 600; }) ==
        "256 H200 at 600 W");
  CHECK(name_after("One H100, slot for a second", {{{"H100-PCIe", 1, 1}}}, to_gpu("L40S")) ==
        "One L40S, slot for a second");
}

TEST_CASE("each count in a name follows its own node group", "[names]") {
  const ClusterSpec mixed{{{"H200-SXM", 8, 2}, {"RTX-PRO-6000-Server", 8, 2}}};
  const std::string name = "16 H200 and 16 RTX PRO";
  CHECK(name_after(name, mixed, to_nodes(3, 1)) == "16 H200 and 24 RTX PRO");
  CHECK(name_after(name, mixed, to_gpu("H200-SXM", 1)) == "16 H200 and 16 H200");
  CHECK(name_after(name, mixed, [](ClusterSpec& c) { c.nodes.erase(c.nodes.begin()); }) == "16 RTX PRO");
  CHECK(name_after(name, mixed, [](ClusterSpec& c) { c.nodes.push_back({"H200-SXM", 4, 1}); }) ==
        "20 H200 and 16 RTX PRO");
}

TEST_CASE("a name survives typing digit by digit, and stays unique on the way", "[names]") {
  Plan plan{.candidates{{"32 H100, 100GbE", four_h100_nodes()}, {"8 H100, 100GbE", {{{"H100-SXM", 8, 1}}}}}};
  edit_first(plan, to_nodes(0));
  edit_first(plan, to_nodes(1));
  CHECK(plan.candidates[0].name == "8 H100, 100GbE (2)");
  edit_first(plan, to_nodes(12));
  CHECK(plan.candidates[0].name == "96 H100, 100GbE");
  CHECK(plan.candidates[1].name == "8 H100, 100GbE");
}

TEST_CASE("a generated name is generated again, and a name given in the same edit is kept", "[names]") {
  const auto add_order = [](ClusterSpec& c) { c.nodes.push_back({.gpu = "B200", .count = 1, .buy_year = 3}); };
  CHECK(name_after("4 x 8 H100-SXM, roce-100", four_h100_nodes(), add_order) ==
        "4 x 8 H100-SXM + 1 x 8 B200 in year 3, roce-100");
  CHECK(name_after("224 x L40S (2)", {{{"L40S", 8, 28}}}, to_nodes(7)) == "56 x L40S");
  const Plan before{.candidates{{"32 H100", four_h100_nodes()}}};
  Plan after{.candidates{{"32 H100 at most", {{{"H100-SXM", 8, 2}}}}}};
  keep_names_true(before, after);
  CHECK(after.candidates[0].name == "32 H100 at most");
}

TEST_CASE("a variation is named for its own hardware", "[names]") {
  const Candidate original{"32 H100, 100GbE", four_h100_nodes()};
  CHECK(varied(original, "nodes", "2", Catalog::built_in()).name == "16 H100, 100GbE");
  CHECK(varied(original, "gpu", "H100-NVL", Catalog::built_in()).name == "32 H100, 100GbE, but H100-NVL");
}

TEST_CASE("the names of a search leave out what all its designs share", "[names]") {
  std::vector<Candidate> designs{
      {"", {{{"L40S", 8, 2}, {.gpu = "L40S", .count = 1, .buy_year = 3}}, "roce-100", {}, {}, {{"nfs-nvme", 50}}}},
      {"", {{{"L40S", 8, 2}}, "tcp-25", {}, {}, {{"nfs-nvme", 50}}}}};
  for (Candidate& design : designs) design.name = design_name(design);
  shorten_design_names(designs);
  CHECK(designs[0].name == "2 x 8 L40S + 1 x 8 in year 3, roce-100");
  CHECK(designs[1].name == "2 x 8 L40S, tcp-25");
  for (Candidate& design : designs) {
    design.retire = {{"v100", 2}};
    design.name = design_name(design);
  }
  shorten_design_names(designs);
  CHECK(designs[1].name == "2 x 8 L40S, tcp-25");
}

TEST_CASE("a count that contradicts the hardware is found, and no example has one", "[names]") {
  const WrongCount wrong = wrong_count_in_name({}, {"224 x L40S (2)", {{{"L40S", 8, 7}}}}).value_or(WrongCount{});
  CHECK(wrong.actual == 56);
  CHECK(wrong.true_name == "56 x L40S (2)");
  for (const char* name : {"Option 2 H100", "4 H100 nodes", "8 H100 per node", "4 x 8 H100", "Replace 16 V100"})
    CHECK_FALSE(wrong_count_in_name({}, {name, four_h100_nodes()}));
  for (const std::string& example : example_names()) {
    const Plan plan = example_plan(Catalog::built_in(), example);
    for (const Candidate& candidate : plan.candidates) CHECK_FALSE(wrong_count_in_name(plan, candidate));
  }
}

}  // namespace rackcast
