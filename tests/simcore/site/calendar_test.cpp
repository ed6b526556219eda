#include <fmt/core.h>

#include "simcore/planning/site/site_conditions.hpp"
#include "tests/simcore/site/small_sites.hpp"

namespace rackcast::test {
namespace {

SchedulerSpec with_outage(OutageSpec outage, PolicyKind policy) {
  return {.policy = policy, .outages{std::move(outage)}};
}

/// Writes a site of four nodes in which sacctmgr's tables have these rows.
SlurmSite site_with_tables(const Folder& folder, const std::string& events, const std::string& reservations) {
  folder.write("slurm.conf",
               "ClusterName=uni\nNodeName=g[1-4] CPUs=8 Gres=gpu:4\nPartitionName=gpu Nodes=ALL Default=YES\n");
  folder.write("sacctmgr-events.txt", "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n" + events);
  folder.write("sacctmgr-reservations.txt", "Cluster|Name|TRES|TimeStart|TimeEnd|UnusedWall\n" + reservations);
  return read_slurm_site(folder.path());
}

}  // namespace

TEST_CASE("maintenance holds the jobs whose limit reaches into it, and lets shorter ones pass") {
  const Trace trace = site_jobs("1,0,100,5000,4,1\n2,10,100,1000,4,1\n3,4000,100,100,4,1");
  for (const PolicyKind policy : {PolicyKind::kFifo, PolicyKind::kEasy})
    CHECK(SmallReplay(trace, 1, with_outage({"3600", 1}, policy)).starts() == Moments{7200, 10, 7300});
  const Moments slurm = SmallReplay(trace, 1, with_outage({"3600", 1}, PolicyKind::kBackfill)).starts();
  CHECK(slurm[0] == Approx(7200).margin(3));
  CHECK(slurm[1] == Approx(10).margin(3));
}

TEST_CASE("an unplanned outage takes only its own nodes, and ignores time limits") {
  const Trace trace = site_jobs("1,0,100,9000,4,1\n2,0,100,9000,4,1\n3,4000,5000,9000,4,1\n4,4000,100,9000,4,1");
  const SmallReplay run(trace, 2, with_outage({"3600", 1, 0.5, OutageKind::kUnplanned}, PolicyKind::kFifo));
  CHECK(run.starts() == Moments{0, 0, 4000, 7200});
  CHECK(share_out_of_service(run.problem, 2 * kHour) == Approx(0.25));
}

TEST_CASE("regular maintenance takes its share of any span, and no time limit is too long for it") {
  const Trace trace = site_jobs(fmt::format("1,0,100,{},4,1\n2,{},100,100,4,1", 50 * 86'400, 90 * 86'400));
  for (const double days : {30.0, 180.0}) {
    const SmallReplay run(trace, 1, {.policy = PolicyKind::kFifo, .maintenance = MaintenanceSpec{days, 12}});
    CHECK(share_out_of_service(run.problem, trace.span()) == Approx(0.5 / days));
    CHECK(run.starts()[0] < 46 * 86'400);
  }
}

TEST_CASE("a failed node is out of service for its repair, and its job goes on from a checkpoint") {
  Problem problem = SmallReplay(site_jobs("1,0,1000000,2000000,4,1"), 1, {.policy = PolicyKind::kFifo}).problem;
  problem.failures = {1e-4, Seconds(60), 1, Seconds(5000)};
  problem.shapes[0].ways[0].checkpoint_interval = Seconds(600);
  PlainEngine engine;
  const Schedule schedule = replay_in_segments(problem, engine);
  // A failure comes every 10,000 s, and costs about 360 s of them for the restart and the lost work.
  CHECK(static_cast<double>(schedule.segments.size()) == Approx(104).epsilon(0.3));
  for (std::size_t run = 1; run < schedule.segments.size(); ++run) {
    const Segment& failed = schedule.segments[run - 1];
    CHECK((schedule.segments[run].start - failed.end).value() == Approx(5000));
    CHECK(std::remainder(failed.kept.value(), 600) == Approx(0).margin(1e-3));
    CHECK(failed.lost < Seconds(600));
  }
  CHECK(share_out_of_service(problem, kYear) == Approx(5000.0 / 15'000));
}

TEST_CASE("sacctmgr's events and reservations become outages") {
  const Folder folder;
  const SlurmSite site =
      site_with_tables(folder,
                       "uni||2026-03-01T00:00:00|Unknown||Cluster Registered TRES|\n"
                       "uni|g2|2026-03-02T08:00:00|2026-03-02T10:00:00|DRAIN$|fan | ticket 7|root(0)\n"
                       "uni|g3|2026-03-02T09:00:00|Unknown|DOWN*|Not responding|slurm(64030)\n"
                       "uni|g4|2026-03-02T09:00:00|Unknown|IDLE~|Powered down|slurm(64030)\n"
                       "uni|old1|2026-03-02T09:00:00|Unknown|DOWN|gone|root(0)\n"
                       "other|g1|2026-03-02T09:00:00|Unknown|DOWN|not ours|root(0)\n",
                       "uni|maint|cpu=32|2026-03-05T08:00:00|2026-03-05T12:00:00|14400.000000\n"
                       "uni|course|cpu=16|2026-03-06T08:00:00|2026-03-06T12:00:00|3600.000000\n"
                       "uni|licences|license/x=4|2026-03-06T08:00:00|2026-03-06T12:00:00|0\n");
  const std::vector<RecordedOutage>& outages = site.calendar.outages;
  REQUIRE(outages.size() == 4);
  CHECK(outages[0].nodes == std::vector<std::size_t>{1});
  CHECK(outages[0].end - outages[0].begin == 2 * kHour);
  CHECK(outages[1].end == kNever);
  CHECK(outages[2].nodes.size() == 4);
  CHECK(outages[3].nodes.size() == 2);
  CHECK(outages[3].unused == kHour);
  CHECK_THAT(joined(site.warnings), Contains("\"old1\"") && Contains("which nodes 1 reservation held"));
  folder.write("sacctmgr-reservation.txt", "");
  CHECK_THAT(joined(read_slurm_site(folder.path()).warnings), Contains("sacctmgr-reservation.txt is not read"));
  CHECK_THROWS_WITH(site_with_tables(folder, "uni|g2|soon|Unknown|DOWN||\n", ""),
                    Contains("sacctmgr-events.txt: line 2") && Contains("is not a time"));
}

TEST_CASE("the times of sacctmgr's tables are in the trace's time zone") {
  const Folder folder;
  site_with_tables(folder, "", "uni|maint|cpu=32|2026-03-05T08:00:00|2026-03-05T12:00:00|14400\n");
  const std::string jobs =
      "submit,runtime,time_limit,gpus,nodes\n2026-03-05 07:00,60,7200,4,1\n2026-03-05 13:00,60,60,1,1\n";
  ForkingSimulator simulator;
  const ReplayRequest request{{}, {.slurm = folder.path()}};
  CHECK(must(replay_trace(trace_of(jobs, {.time_zone = "Asia/Jakarta"}), request, simulator).result.wait_s).max ==
        Approx(5 * 3600).margin(3));
  const Trace other_year = trace_of("submit,runtime,time_limit,gpus\n2025-03-05 07:00,60,60,1\n");
  CHECK_THAT(joined(replay_trace(other_year, request, simulator).result.warnings), Contains("falls within the trace"));
}

TEST_CASE("a reservation's nodes go to its own jobs, and a node that crashes takes jobs until it does") {
  const Folder folder;
  site_with_tables(folder, "uni|g1|2026-03-05T00:30:00|2026-03-05T00:40:00|DOWN*|Not responding|\n",
                   "uni|course|cpu=8|2026-03-05T01:00:00|2026-03-05T02:00:00|0\n");
  const Trace trace = trace_of(
      "submit,runtime,time_limit,gpus,nodes,reservation\n"
      "2026-03-05 00:00,36000,36000,12,3,\n2026-03-05 00:10,600,7200,4,1,\n"
      "2026-03-05 01:00,600,600,4,1,course\n2026-03-05 01:01,600,600,4,1,course\n");
  ForkingSimulator simulator;
  for (const PolicyKind policy : {PolicyKind::kFifo, PolicyKind::kEasy, PolicyKind::kBackfill}) {
    const auto schedule = replay_trace(trace, {{}, {.slurm = folder.path(), .policy = policy}}, simulator).schedule;
    const Moments expected{0, 7200, 3600, 4200};
    for (std::size_t job = 0; job < expected.size(); ++job)
      CHECK(schedule[job].start.value() == Approx(expected[job]).margin(4));
  }
}

TEST_CASE("a backtest finds maintenance and missing nodes, and replays better with them") {
  // Hourly jobs fill half of eight nodes for ten days, and all of them from then on. On day 20, nothing runs for 6 h.
  std::string text = "submit,wait,runtime,time_limit,gpus,nodes\n";
  for (int hour = 0; hour < 30 * 24; ++hour) {
    const int wait = hour < 236 ? 4 : hour >= 480 && hour < 486 ? 486 - hour : 0;
    const int jobs = hour < 236 ? 4 : hour < 240 ? 0 : hour < 480 || hour > 500 ? 8 : 1;
    for (int job = 0; job < jobs; ++job) text += fmt::format("{},{},3600,3600,1,1\n", hour * 3600, wait * 3600);
  }
  ForkingSimulator simulator;
  ReplayRequest request{UniformMachine{8, {}, 1}, {.policy = PolicyKind::kEasy}, 1, true};
  const ReplayResult result = replay_trace(trace_of(text), request, simulator).result;
  REQUIRE(result.detected_outages.size() >= 2);
  CHECK(result.detected_outages.back() == OutageSpec{std::to_string(480 * 3600), 6, 1, OutageKind::kMaintenance});
  const auto missing = std::ranges::find(result.detected_outages, OutageKind::kNotInstalled, &OutageSpec::kind);
  REQUIRE(missing != result.detected_outages.end());
  CHECK(missing->share == 0.5);
  const Backtest backtest = must(result.backtest);
  CHECK(must(backtest.error_with_outages).overall < backtest.error.overall);
}

}  // namespace rackcast::test
