#include "simcore/compat/replay.hpp"
#include "simcore/scheduling/fair_tree.hpp"
#include "simcore/scheduling/node_pool.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

/// When each row starts, or -1. Rows are "submit,runtime,time_limit,gpus,nodes", then "account,user,qos,partition".
std::vector<double> starts(const std::string& rows, const UniformMachine& machine, PolicyKind policy,
                           SchedulerConfig config = {}) {
  const Trace trace = trace_of("submit,runtime,time_limit,gpus,nodes,account,user,qos,partition\n" + rows + '\n');
  const Problem problem = pose_replay(trace, {machine, {.policy = policy, .config = std::move(config)}}).problem;
  PlainEngine engine;
  const auto outcomes = replay(problem, engine);
  std::vector<double> times(outcomes.size());
  for (JobIndex job = 0; job < outcomes.size(); ++job)
    times[problem.jobs[job].source] = outcomes[job].completed() ? outcomes[job].start.value() : -1;
  return times;
}

UniformMachine nodes_of(int nodes, int gpus) { return {nodes, {}, gpus}; }
using Times = std::vector<double>;
constexpr auto kFifo = PolicyKind::kFifo;
constexpr auto kEasy = PolicyKind::kEasy;

}  // namespace

TEST_CASE("FIFO lets nobody pass, and EASY only those who cannot delay the first") {
  const std::string rows = "0,100,100,3\n1,50,50,4\n2,200,200,1\n3,90,90,1";
  CHECK(starts(rows, nodes_of(1, 4), kFifo) == Times{0, 100, 150, 150});
  CHECK(starts(rows, nodes_of(1, 4), kEasy) == Times{0, 100, 150, 3});
}

TEST_CASE("EASY lets a long job use what the first in the queue will not need") {
  CHECK(starts("0,100,100,3\n1,50,50,4\n2,900,900,1\n3,900,900,1", nodes_of(1, 5), kEasy) == Times{0, 100, 2, 150});
}

TEST_CASE("the scheduler plans with limits, and a job outlives its own") {
  CHECK(starts("0,100,100,3\n1,50,50,4\n2,10,500,1", nodes_of(1, 4), kEasy) == Times{0, 100, 150});
  CHECK(starts("0,300,100,4\n1,50,50,4", nodes_of(1, 4), kEasy) == Times{0, 300});
}

TEST_CASE("a job with a node count waits for room on one node, and one without spreads") {
  CHECK(starts("0,100,100,3,1\n0,200,200,3,1\n0,10,10,2,1", nodes_of(2, 4), kFifo) == Times{0, 0, 100});
  CHECK(starts("0,100,100,3,1\n0,200,200,3,1\n0,10,10,2,", nodes_of(2, 4), kFifo) == Times{0, 0, 0});
}

TEST_CASE("cores and memory bind only where they are given") {
  const Trace trace = trace_of("submit,runtime,gpus,cpus,memory_gb,nodes\n0,10,1,6,10,1\n0,10,1,6,60,1\n");
  const auto second_start = [&](const UniformMachine& machine) {
    PlainEngine engine;
    return replay(pose_replay(trace, {machine, {.policy = kFifo}}).problem, engine)[1].start.value();
  };
  CHECK(second_start({1, {}, 4}) == 0);
  CHECK(second_start({1, 8, 4}) == 10);
  CHECK(second_start({1, {}, 4, 64}) == 10);
}

TEST_CASE("seven MIG slices fill one GPU") {
  std::string rows;
  for (int job = 0; job < 8; ++job) rows += "0,10,10,0.142857,1\n";
  CHECK(starts(rows, nodes_of(1, 1), kFifo) == Times{0, 0, 0, 0, 0, 0, 0, 10});
}

TEST_CASE("a job that can never fit holds up nobody") {
  CHECK(starts("0,10,10,9\n1,10,10,8", nodes_of(2, 4), kFifo) == Times{-1, 1});
}

TEST_CASE("nodes are chosen as cons_tres does") {
  const Problem problem{
      .nodes = std::vector(70, Resources{1}), .pools = {NodeSet(70, true)}, .pieces = {{Resources{1}}}};
  NodePool pool(problem);
  NodeSet free(70);
  for (const std::size_t node : {0, 1, 2, 10, 20, 21, 62, 63, 64, 65}) free.put(node, true);
  const auto chosen = [&](std::int64_t count) {
    std::vector<Slice> slices;
    const Request request{.pieces = count};
    pool.choose(request, pool.room_for(request), free, slices);
    std::vector<std::uint32_t> nodes;
    std::ranges::transform(slices, std::back_inserter(nodes), &Slice::node);
    return nodes;
  };
  using Nodes = std::vector<std::uint32_t>;
  CHECK(chosen(1) == Nodes{10});  // the shortest run that is enough
  CHECK(chosen(3) == Nodes{0, 1, 2});
  CHECK(chosen(6) == Nodes{62, 63, 64, 65, 20, 21});  // else the longest, and again
}

TEST_CASE("Slurm's backfill reserves for every blocked job, and EASY for the first alone") {
  // The last job would leave the second job its three nodes, but take one of the four that the third needs.
  const std::string rows = "0,1000,1000,2,2\n10,1000,1000,3,3\n20,1000,1000,4,4\n30,5000,5000,1,1";
  CHECK(starts(rows, nodes_of(4, 1), kEasy) == Times{0, 1000, 5030, 30});
  CHECK_THAT(starts(rows, nodes_of(4, 1), PolicyKind::kBackfill),
             Catch::Matchers::Approx(Times{0, 1000, 2000, 3000}).margin(2));
}

TEST_CASE("Slurm's backfill reserves whole nodes") {
  const std::string rows = "0,1000,1000,3,1\n10,1000,1000,2,1\n20,5000,5000,1,1";
  CHECK(starts(rows, nodes_of(1, 4), kEasy)[2] == 20);
  CHECK(starts(rows, nodes_of(1, 4), PolicyKind::kBackfill)[2] == Approx(1000).margin(1));
}

TEST_CASE("Slurm backfills only on its cycle, and only as deep and as far as it looks") {
  const std::string rows = "0,9000,9000,3,1\n10,10,10,4,1\n11,10,10,4,1\n1000,50,50,1,1";
  const auto last_start = [&](const Timers& timers, PolicyKind policy = PolicyKind::kBackfill) {
    return starts(rows, nodes_of(1, 4), policy, {.timers = timers}).back();
  };
  CHECK(last_start({}) == Approx(1015).margin(15));
  CHECK(last_start({.bf_interval = Seconds(2)}) == Approx(1001).margin(1));
  CHECK(last_start({.bf_max_job_test = 2}) > 9000);
  CHECK(last_start({.bf_max_job_user = 2}) > 9000);
  CHECK(last_start({}, PolicyKind::kBuiltin) > 9000);
  const std::string long_job = "0,9000,9000,3,1\n10,10,10,4,1\n20,50000,50000,1,1";
  CHECK(starts(long_job, nodes_of(1, 4), PolicyKind::kBackfill).back() > 9000);
  CHECK(starts(long_job, nodes_of(1, 4), PolicyKind::kBackfill, {.timers{.bf_window = kHour}}).back() < 60);
}

TEST_CASE("Slurm's main cycle rests between runs, and reaches deep jobs on its full pass") {
  CHECK(starts("0,9,9,1\n1,9,9,1\n2,9,9,1", nodes_of(1, 4), PolicyKind::kBuiltin) == Times{0, 3, 3});
  const Times times = starts("0,999,999,1\n0,999,999,1\n0,999,999,1", nodes_of(1, 4), PolicyKind::kBuiltin,
                             {.timers{.default_queue_depth = 2}});
  CHECK(times[1] == 0);
  CHECK((times[2] > 0 && times[2] <= 60));
}

TEST_CASE("a job enters the queue when it is eligible") {
  const Trace trace = trace_of("submit,eligible,runtime,gpus\n0,50,100,1\n10,10,100,1\n");
  PlainEngine engine;
  const Problem problem = pose_replay(trace, {nodes_of(1, 1), {.policy = kFifo}}).problem;
  const auto outcomes = replay(problem, engine);
  CHECK(problem.jobs[0].source == 1);
  CHECK(outcomes[1].start == Seconds(110));
}

TEST_CASE("Fair Tree ranks all of an account's users above those of a sibling that has used more of its share") {
  // The example of Slurm's Fair Tree documentation.
  const std::vector<Association> shares{{"beatles", "", "", 500}, {"elvis", "", "", 500}};
  FairTree tree(shares);
  const std::vector<std::pair<std::size_t, double>> used{{tree.user("beatles", "harrison"), 301},
                                                         {tree.user("beatles", "lennon"), 102},
                                                         {tree.user("beatles", "mccartney"), 37},
                                                         {tree.user("beatles", "starr"), 236},
                                                         {tree.user("elvis", "elvis"), 554}};
  std::vector<double> usage(tree.size());
  for (const auto& [member, amount] : used) usage[member] = amount;
  const std::vector<double> factors = tree.factors(usage);
  Times found;
  for (const auto& [member, amount] : used) found.push_back(factors[member]);
  CHECK(found == Times{0.2, 0.6, 0.8, 0.4, 1.0});
  CHECK(tree.factors(std::vector<double>(tree.size()))[used[0].first] == 1);  // with no usage, all tie at the top
}

TEST_CASE("fair share puts a light user first, by what billing counts") {
  const std::string rows = "0,1000,1000,1,1,a,ann\n1,10,10,1,1,a,ann\n2,10,10,1,1,b,bo";
  CHECK(starts(rows, nodes_of(1, 1), kFifo, {.priority{.fair_share = 1000}}) == Times{0, 1010, 1000});
  CHECK(starts(rows, nodes_of(1, 1), kFifo, {.priority{.fair_share = 1000}, .billing{.cpu = 0}}) ==
        Times{0, 1000, 1010});
}

TEST_CASE("QoS, partition tier, size and age each move a job up") {
  const std::string rows = "0,1000,1000,2,2\n1,10,10,1,1,,,normal,batch\n900,10,10,2,2,,,high,urgent";
  const auto second_goes_first = [&](const SchedulerConfig& config) {
    return starts(rows, nodes_of(2, 1), kFifo, config)[2] == 1000;
  };
  const std::vector<Qos> qos{{"normal", 0}, {"high", 10}};
  CHECK_FALSE(second_goes_first({}));
  CHECK(second_goes_first({.priority{.qos = 100}, .qos = qos}));
  CHECK_FALSE(second_goes_first({.priority{.age = 1000, .qos = 100, .max_age = Seconds(1000)}, .qos = qos}));
  CHECK(second_goes_first({.partitions = {{"urgent", 2}}}));
  CHECK(second_goes_first({.priority{.job_size = 100}}));
  CHECK_FALSE(second_goes_first({.priority{.job_size = 100, .favor_small = true}}));
}

TEST_CASE("a job over its cap is passed over, and holds up nobody") {
  const std::string rows = "0,100,100,2,1,sub,ann\n1,10,10,1,1,lab,bo\n2,500,500,2,1,other,cy\n3,10,10,3,1,lab,bo";
  const SchedulerConfig config{
      .associations = {{.account = "lab", .limits{.gpus = 2}}, {.account = "sub", .parent = "lab"}}};
  const PolicyKind policy = GENERATE(as<PolicyKind>{}, kFifo, kEasy, PolicyKind::kBackfill);
  CHECK_THAT(starts(rows, nodes_of(1, 4), policy, config), Catch::Matchers::Approx(Times{0, 100, 2, -1}).margin(1.01));
}

TEST_CASE("a QoS caps each user apart") {
  const SchedulerConfig config{.qos = {{.name = "q", .per_user{.gpus = 1}}}};
  CHECK(starts("0,10,10,1,1,a,ann,q\n0,10,10,1,1,a,ann,q\n0,10,10,1,1,a,bo,q", nodes_of(1, 4), kFifo, config) ==
        Times{0, 10, 0});
}

TEST_CASE("a cap on GPU-hours holds a job until usage decays or is reset, or for good") {
  const std::string rows = "0,3600,3600,2,1,lab\n3600,3600,3600,2,1,lab";
  const auto second_start = [&](Seconds half_life, Seconds reset) {
    return starts(rows, nodes_of(1, 4), kEasy,
                  {.priority{.half_life = half_life, .reset_period = reset},
                   .associations = {{.account = "lab", .limits{.gpu_hours = 3}}}})[1];
  };
  CHECK(second_start(kDay, {}) == Approx(3600 + 86'400).margin(300));  // 2 used must halve to leave room for 2 more
  CHECK(second_start({}, kWeek) == Approx(kWeek.value()).margin(300));
  CHECK(second_start({}, {}) == -1);
}

TEST_CASE("availability keeps nodes out of service in proportion to their use") {
  CHECK(starts("0,80,80,1\n0,80,80,1", nodes_of(1, 1), kFifo, {.availability = 0.8}) == Times{0, 100});
}

}  // namespace rackcast::test
