#include "simcore/documents/platform_export.hpp"

#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>

#include "simcore/planning/plan/estate.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

using HostPairs = std::vector<std::pair<std::string, std::string>>;

/// Loads a platform into SimGrid, in a process of its own and with no settings but the file's, and asks it a question.
std::string ask_simgrid(const std::string& xml, const std::function<std::string(simgrid::s4u::Engine&)>& question) {
  const Folder folder;
  const std::string file = folder.write("platform.xml", xml);
  const ParallelTask task = [&](Simulator&) {
    static simgrid::s4u::Engine engine("test");
    engine.load_platform(file);
    engine.seal_platform();
    return question(engine);
  };
  const TaskResult result = ForkingSimulator().run_parallel({task}, {}).front();
  REQUIRE(result.error.value_or("").empty());
  return result.bytes;
}

/// Returns the time in which all the pairs send 1 GB at once.
double seconds_for_flows(const std::string& xml, const HostPairs& pairs) {
  const auto send = [&](simgrid::s4u::Engine& engine) {
    std::vector<simgrid::s4u::CommPtr> flows;
    flows.reserve(pairs.size());
    for (const auto& [from, to] : pairs)
      flows.push_back(
          simgrid::s4u::Comm::sendto_async(engine.host_by_name(from), engine.host_by_name(to), 1'000'000'000));
    engine.run();
    return to_bytes(std::vector{simgrid::s4u::Engine::get_clock()});
  };
  return from_bytes<double>(ask_simgrid(xml, send)).at(0);
}

/// Returns a line with each host's name and cores, and the value of a property.
std::string hosts_with(const std::string& xml, const char* property) {
  return ask_simgrid(xml, [&](simgrid::s4u::Engine& engine) {
    std::string lines = "\n";
    for (const simgrid::s4u::Host* host : engine.get_all_hosts()) {
      const char* value = host->get_property(property);
      lines += fmt::format("{} {} {}\n", host->get_name(), host->get_core_count(), value != nullptr ? value : "-");
    }
    return lines;
  });
}

/// An HDR NIC carries 24 GB/s with a latency of 5 microseconds, and a switch has 40 ports. At 3 to 1, a leaf has 30
/// nodes and 240 GB/s of uplinks.
Candidate three_to_one(int nodes) {
  Candidate candidate = cluster("big", nodes, "H100-SXM", "ib-hdr-200");
  candidate.cluster.nics_per_node = 1;
  candidate.cluster.oversubscription = 3;
  candidate.cluster.nodes.front().name = "n";
  return candidate;
}

std::string platform_text(const Candidate& candidate) {
  return export_platform(plan_for("llm-training", {candidate}), catalog(), {}, {});
}

Approx nanosecond_exact(double seconds) { return Approx(seconds).epsilon(0).margin(2e-9); }

}  // namespace

TEST_CASE("flows on an exported platform take the time that they take in the engine") {
  const Candidate candidate = three_to_one(90);
  const std::string xml = platform_text(candidate);
  const Cluster resolved = resolve_cluster(candidate.cluster, catalog());
  const auto in_engine = [&](const RingStep& step) {
    const auto work = [&](Engine& engine, const Progress&) {
      return to_bytes(std::vector{engine.ring_step(0, step).value()});
    };
    const Network network = network_of(resolved, resolved.groups.front(), catalog());
    return from_bytes<double>(ForkingSimulator().run_one({{{network}}, work})).at(0);
  };

  const double within_leaf = seconds_for_flows(xml, {{"n-0", "n-29"}, {"n-29", "n-0"}});
  CHECK(within_leaf == nanosecond_exact(5e-6 + 1.0 / 24));
  CHECK(within_leaf == nanosecond_exact(in_engine({true, 2, 0, kGigabyte})));

  // Two more switches add half a microsecond each.
  const double across_leaves = seconds_for_flows(xml, {{"n-29", "n-30"}, {"n-30", "n-29"}});
  CHECK(across_leaves == nanosecond_exact(6e-6 + 1.0 / 24));
  CHECK(across_leaves == nanosecond_exact(in_engine({true, 2, 1, kGigabyte})));

  HostPairs crossing;
  for (int node = 0; node < 20; ++node) {
    crossing.emplace_back(fmt::format("n-{}", node), fmt::format("n-{}", 60 + node));
    crossing.emplace_back(fmt::format("n-{}", 60 + node), fmt::format("n-{}", node));
  }
  const double on_full_uplinks = seconds_for_flows(xml, crossing);
  CHECK(on_full_uplinks == nanosecond_exact(6e-6 + 20.0 / 240));
  CHECK(on_full_uplinks == nanosecond_exact(in_engine({true, 40, 20, kGigabyte})));

  CHECK(seconds_for_flows(xml, {{"n-0", "n-0"}}) == nanosecond_exact(in_engine({false, 8, 0, kGigabyte})));
}

TEST_CASE("an exported platform's storage is limited by each node's port and by its own throughput") {
  Candidate candidate = three_to_one(4);
  // One NFS server reads 10 GB/s. A 100GbE port carries 12.2 GB/s with a latency of 8 microseconds.
  candidate.cluster.storage = {{"nfs-nvme", 100}};
  CHECK(seconds_for_flows(platform_text(candidate), {{"storage.nfs_nvme", "n-0.io"}, {"storage.nfs_nvme", "n-1.io"}}) ==
        nanosecond_exact(8e-6 + 2.0 / 10));

  candidate.cluster.storage = {{"parallel-flash", 2000}};
  const std::string fast = "storage.parallel_flash";
  CHECK(seconds_for_flows(platform_text(candidate), {{fast, "n-0.io"}, {fast, "n-0.io"}}) ==
        nanosecond_exact(8e-6 + 2 / 12.2));

  candidate.cluster.storage_fabric = kSharedFabric;
  CHECK(seconds_for_flows(platform_text(candidate), {{fast, "n-0"}}) == nanosecond_exact(5e-6 + 1.0 / 24));
}

TEST_CASE(
    "an exported platform holds the existing estate and the purchases of its year, with routes between all hosts") {
  Candidate candidate = three_to_one(2);
  candidate.cluster.nodes.push_back({.gpu = "H100-SXM", .count = 3, .name = "later", .buy_year = 3});
  candidate.cluster.nodes.push_back({.count = 2, .cpus = 96});
  Plan plan = plan_for("llm-training", {candidate});
  plan.existing = Candidate{"estate", {{{.gpu = "A100-SXM-80", .gpus_per_node = 4, .count = 2}}, "roce-100"}};

  const std::string first = hosts_with(export_platform(plan, catalog(), "big", {}), "gpu");
  CHECK_THAT(first, Contains("\nn-1 8 H100-SXM\n") && Contains("\na100_sxm_80-1 4 A100-SXM-80\n") &&
                        Contains("\ncpu-1 96 -\n") && !Contains("later"));
  CHECK_THAT(hosts_with(export_platform(plan, catalog(), kBaselineName, {}), "gpu"),
             Contains("a100") && !Contains("H100"));

  const std::string third = export_platform(plan, catalog(), "big", 3);
  CHECK(seconds_for_flows(third, {{"n-0", "later-2"}}) == nanosecond_exact(5e-6 + 1.0 / 24));
  const auto count_routes = [](simgrid::s4u::Engine& engine) {
    int routes = 0;
    for (const simgrid::s4u::Host* from : engine.get_all_hosts()) {
      for (const simgrid::s4u::Host* to : engine.get_all_hosts()) {
        std::vector<simgrid::s4u::Link*> links;
        double latency = 0;
        from->route_to(to, links, &latency);
        routes += from != to && !links.empty() ? 1 : 0;
      }
    }
    return std::to_string(routes);
  };
  CHECK(ask_simgrid(third, count_routes) == std::to_string(19 * 18));  // 9 nodes, their ports, and the storage

  CHECK_THROWS_WITH(export_platform(plan, catalog(), "bug", {}), Contains("unknown candidate") && Contains("big"));
  CHECK_THROWS_WITH(export_platform(plan, catalog(), {}, 6), Contains("from 1 to 5"));
  CHECK_THROWS_WITH(export_platform(Plan{}, catalog(), {}, {}), Contains("no hardware"));
}

TEST_CASE("any names of node groups stay text in an exported platform, and give distinct hosts") {
  Candidate candidate = cluster("<R&D> \"--\"", 1);
  candidate.cluster.nodes.clear();
  for (const char* name : {"a&b", "A <b/>", "a_b_2", "\"core\"", "計算"})
    candidate.cluster.nodes.push_back({.gpu = "H100-SXM", .count = 1, .name = name});
  CHECK_THAT(hosts_with(platform_text(candidate), "group"),
             Contains("\na_b-0 8 a&b\n") && Contains("\na_b_2-0 8 A <b/>\n") && Contains("\na_b_2_2-0 8 a_b_2\n") &&
                 Contains("\ncore-0 8 \"core\"\n") && Contains("\nnode-0 8 計算\n"));
}

TEST_CASE("the platform of thousands of nodes is a small file") {
  const std::string xml = platform_text(three_to_one(3000));
  CHECK(xml.size() < 100'000);
  // Three tiers put four more switches on the way.
  CHECK(seconds_for_flows(xml, {{"n-0", "n-2999"}}) == nanosecond_exact(7e-6 + 1.0 / 24));
}

}  // namespace rackcast::test
