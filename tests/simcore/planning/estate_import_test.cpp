#include "simcore/planning/plan/estate_import.hpp"

#include <fmt/core.h>

#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

constexpr const char* kMixedSite =
    "ClusterName=uni\n"
    "NodeName=DEFAULT CPUs=64 RealMemory=524288\n"
    "NodeName=cpu[1-6] CPUs=128\n"
    "NodeName=v[01-02] CPUs=40 RealMemory=393216 Gres=gpu:v100:4 Features=pcie\n"
    "NodeName=a[01-03] Gres=gpu:a100:4 Features=ib,sxm4,80gb\n"
    "NodeName=a04 RealMemory=523000 Gres=gpu:a100:4 Features=ib,sxm4,80gb\n"
    "PartitionName=old Nodes=v[01-02]\nPartitionName=new Nodes=a[01-04]\nPartitionName=cpu Nodes=cpu[1-6]\n";

/// Imports a slurm.conf, and checks that a plan with that estate opens.
ImportedEstate estate_in(const std::string& conf, const std::map<std::string, std::string>& gpu_by_type = {},
                         const std::optional<std::string>& default_gpu = {}, const std::string& gres = "") {
  const Folder folder;
  folder.write("slurm.conf", conf);
  if (!gres.empty()) folder.write("gres.conf", gres);
  ImportedEstate imported = import_estate(folder.path(), catalog(), gpu_by_type, default_gpu);
  Plan plan{.workload{.traces{"/jobs.txt"}}};
  merge_estate(plan, imported);
  CHECK(parse_plan(to_json_text(plan, {}), "plan", {}, catalog()) == plan);
  return imported;
}

std::string shapes_of(const ImportedEstate& imported) {
  std::string shapes;
  for (const NodeGroupSpec& group : imported.estate.cluster.nodes)
    shapes += fmt::format("{}{} of {}", shapes.empty() ? "" : "; ", group.count, node_shape(group));
  return shapes;
}

}  // namespace

TEST_CASE("equal Slurm nodes form a named group, with their cores, memory and partitions") {
  const ImportedEstate imported = estate_in(kMixedSite);
  CHECK(imported.estate.cluster.nodes ==
        std::vector<NodeGroupSpec>{{.gpu = "V100-PCIe-32",
                                    .gpus_per_node = 4,
                                    .count = 2,
                                    .cpus = 40,
                                    .memory_gb = 384,
                                    .name = "v100",
                                    .partitions{"old"}},
                                   {.gpu = "A100-SXM-80",
                                    .gpus_per_node = 4,
                                    .count = 4,
                                    .cpus = 64,
                                    .memory_gb = 512,
                                    .name = "a100",
                                    .partitions{"new"}},
                                   {.count = 6, .cpus = 128, .memory_gb = 512, .name = "cpu", .partitions{"cpu"}}});
  CHECK(imported.recorded_on == RecordedOn{.gpu = "A100-SXM-80",
                                           .gpus_per_node = 4,
                                           .by_type{{"a100", "A100-SXM-80"}, {"v100", "V100-PCIe-32"}},
                                           .by_partition{{"new", "A100-SXM-80"}, {"old", "V100-PCIe-32"}}});
  CHECK_THAT(imported.notes.back(), Contains("fabric") && Contains("storage") && Contains("age") && Contains("racks"));
}

TEST_CASE("a node's GPUs are known from its type, its features or its partition") {
  const auto [line, shapes, note] = GENERATE(table<std::string, std::string, std::string>({
      {"Gres=gpu:a100:4", "2 of 4 x A100-SXM-40", "could also be"},
      {"Gres=gpu:2 Features=avx512,l40s", "2 of 2 x L40S", "feature \"l40s\""},
      {"Gres=gpu:2\nPartitionName=t4 Nodes=ALL", "2 of 2 x T4", "partition name \"t4\""},
      {"Gres=gpu:4", "2 of 4 x A100-SXM-80", "no GPU type, so A100-SXM-80 stands in"},
      {"Gres=gpu:k80:4", "2 of 4 x A100-SXM-80", "no GPU for the type \"k80\""},
      {"Gres=gpu:l4:2,shard:l4:16", "2 of 2 x L4", "shards"},
      {"Gres=gpu:a100_3g.20gb:16", "2 of 8 x A100-SXM-40", "8 whole GPUs"},
      {"Gres=gpu:h100:3,gpu:1g.10gb:7 Features=pcie", "2 of 4 x H100-PCIe", "4 whole GPUs"},
      {"Gres=gpu:a100:1,gpu:a100_1g.10gb:7", "2 of 2 x A100-SXM-80", "2 whole GPUs"},
      {"Gres=gpu:t4:1,gpu:l4:3", "2 of 3 x L4; 2 of 1 x T4", "each GPU model"},
      {"Gres=gpu:v100:16 Features=sxm3", "4 of 8 x V100-SXM2-32", "each counts as 2 nodes"},
  }));
  CAPTURE(line);
  const ImportedEstate imported = estate_in("NodeName=n[1-2] CPUs=32 RealMemory=65536 " + line);
  CHECK(shapes_of(imported) == shapes);
  CHECK_THAT(joined(imported.notes), Contains("n[1-2]: ") && Contains(note));
}

TEST_CASE("the user's GPU for a type overrules the guess, and the default settles only what is open") {
  const std::string conf = "NodeName=a Gres=gpu:a100:4\nNodeName=b Gres=gpu:2\nNodeName=c Gres=gpu:t4:1\n";
  CHECK(shapes_of(estate_in(conf, {}, "A100-PCIe-80")) == "1 of 4 x A100-PCIe-80; 1 of 2 x A100-PCIe-80; 1 of 1 x T4");
  const ImportedEstate stated = estate_in(conf, {{"A100", "A40"}, {"h100", "H100-NVL"}}, "L4");
  CHECK(shapes_of(stated) == "1 of 4 x A40; 1 of 2 x L4; 1 of 1 x T4");
  CHECK_THAT(joined(stated.notes), Contains("named \"h100\""));
  CHECK_THROWS_WITH(estate_in(conf, {{"a100", "A100"}}), Contains("A100-SXM-80"));
}

TEST_CASE("gres.conf gives the types that slurm.conf leaves out") {
  const ImportedEstate imported = estate_in("NodeName=n[1-3] Gres=gpu:4\n", {}, {},
                                            "NodeName=n1 Name=gpu Type=t4 File=/dev/nvidia[0-2]\n"
                                            "NodeName=n1 Name=gpu Type=a40 File=/dev/nvidia3\n"
                                            "Name=gpu Type=l40s File=/dev/nvidia[0-3]\n");
  CHECK(shapes_of(imported) == "1 of 1 x A40; 1 of 3 x T4; 2 of 4 x L40S");
}

TEST_CASE("every node that the estate leaves out is named in a note") {
  const ImportedEstate imported = estate_in(
      "NodeName=g1 Gres=gpu:l4:1\nNodeName=soon[1-2] State=FUTURE\nNodeName=aws[1-9] State=CLOUD Gres=gpu:t4:1\n"
      "NodeName=login1\nPartitionName=all Nodes=g1,aws[1-9],soon[1-2],lost7\n");
  CHECK(shapes_of(imported) == "1 of 1 x L4");
  CHECK_THAT(joined(imported.notes), Contains("soon[1-2]: left out") && Contains("aws[1-9]: left out") &&
                                         Contains("login1: left out") && Contains("have no NodeName line"));
  CHECK_THROWS_WITH(estate_in("NodeName=aws1 State=CLOUD"), Contains("no existing estate"));
}

TEST_CASE("a site with more kinds of node than a plan has groups keeps every node") {
  std::string conf;
  for (int owner = 0; owner < 150; ++owner)
    conf += fmt::format("NodeName=n{0} Gres=gpu:l40s:2\nPartitionName=lab{0} Nodes=n{0}\n", owner);
  const ImportedEstate imported = estate_in(conf);
  CHECK(shapes_of(imported) == "150 of 2 x L40S");
  CHECK_THAT(joined(imported.notes), Contains("differ in partitions"));
}

TEST_CASE("a second import updates the node counts and keeps the user's corrections") {
  Plan plan{.existing = estate_in(kMixedSite).estate};
  std::vector<NodeGroupSpec>& groups = plan.existing->cluster.nodes;
  groups[0].name = "Old cards";
  groups[0].retire_year = 2;
  groups[1].gpu = "A100-PCIe-80";
  groups[1].age_years = 3;
  groups.push_back({.gpu = "L4", .gpus_per_node = 1, .name = "desk"});
  plan.existing->cluster.fabric = "roce-100";
  Candidate expected = must(plan.existing);
  expected.cluster.nodes[1].count = 5;

  const std::string grown =
      std::string(kMixedSite) + "NodeName=a05 Gres=gpu:a100:4 Features=sxm4,80gb\nPartitionName=new Nodes=a[01-05]\n";
  const std::string notes = joined(merge_estate(plan, estate_in(grown)));
  CHECK(plan.existing == expected);
  CHECK(plan.workload.recorded_on.by_type.at("a100") == "A100-PCIe-80");
  CHECK_THAT(notes, Contains("now has 5 nodes, and had 4") && Contains("keeps the plan's 4 x A100-PCIe-80") &&
                        Contains("\"desk\""));

  ImportedEstate stated = estate_in(grown, {{"a100", "A100-SXM-40"}});
  stated.stated_gpus = {"A100-SXM-40"};
  merge_estate(plan, stated);
  CHECK(std::pair(groups[1].gpu, plan.workload.recorded_on.by_type.at("a100")) ==
        std::pair<std::string, std::string>("A100-SXM-40", "A100-SXM-40"));
  merge_estate(plan, estate_in(grown), OnConflict::kTakeSlurm);
  CHECK(groups[1].gpu == "A100-SXM-80");
  CHECK(groups[1].age_years == 3);
}

}  // namespace rackcast::test
