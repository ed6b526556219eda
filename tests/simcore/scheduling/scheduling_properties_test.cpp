#include "simcore/compat/replay.hpp"
#include "simcore/scheduling/policy.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

constexpr UniformMachine kMachine{5, 16, 4, 64};

/// Overloaded, with every kind of request, and limits that some jobs outlive.
Trace random_trace(Random& random, bool truthful_limits = false) {
  Trace trace;
  const auto pick = [&](std::size_t count) { return static_cast<int>(random.below(count)); };
  for (double submit = 0; trace.jobs.size() < 250; submit += pick(3) * pick(200)) {
    const int nodes = pick(3) == 0 ? 1 + pick(4) : 1;
    Job job{.submit = Seconds(submit),
            .eligible = Seconds(submit + (pick(5) == 0 ? pick(900) : 0)),
            .runtime = Seconds(pick(1500))};
    job.time_limit = truthful_limits ? job.runtime : job.runtime * (0.5 + 3 * random.uniform());
    job.gpus = pick(8) == 0 ? 3.0F / 7 : static_cast<float>(pick(4 * static_cast<std::size_t>(nodes) + 1));
    job.cpus = static_cast<float>(nodes * (1 + pick(10)));
    job.memory_mib = static_cast<float>(nodes * 1024 * pick(40));
    if (pick(4) > 0) job.nodes = nodes;
    job.account = trace.labels.intern(pick(2) == 0 ? "capped" : "free");
    job.user = trace.labels.intern("user" + std::to_string(pick(3)));
    job.qos = trace.labels.intern("normal");
    trace.jobs.push_back(job);
  }
  return trace;
}

/// The most of something that the chosen jobs held at once.
template <typename Amount>
double peak(const Trace& trace, const Problem& problem, const std::vector<Outcome>& outcomes, Amount amount) {
  std::map<Seconds, double> changes;
  for (JobIndex job = 0; job < outcomes.size(); ++job) {
    if (!outcomes[job].completed()) continue;
    changes[outcomes[job].start] += amount(trace.jobs[problem.jobs[job].source]);
    changes[outcomes[job].end] -= amount(trace.jobs[problem.jobs[job].source]);
  }
  double held = 0;
  double most = 0;
  for (const auto& [time, change] : changes) most = std::max(most, held += change);
  return most;
}

/// Recounts each node from the running jobs' slices, without the pool's own books.
bool no_node_is_oversubscribed(const SchedulerState& state) {
  const Problem& problem = state.problem();
  std::vector<Resources> used(problem.nodes.size());
  for (const auto& [deadline, ticket] : state.deadlines()) {
    const auto& running = state.running(ticket);
    const Request& way = problem.shape_of(running.job).ways.front();
    std::int64_t gpu = 0;
    for (const Slice& slice : running.slices) used[slice.node] += slice.size, gpu += slice.size.gpu;
    if (std::abs(gpu - way.total.gpu) >= way.pieces) return false;
    if (problem.pieces[way.piece].one_per_node && std::ssize(running.slices) != way.pieces) return false;
  }
  return std::ranges::equal(problem.nodes, used,
                            [](const Resources& has, const Resources& needs) { return has.covers(needs); });
}

}  // namespace

TEST_CASE("no node is ever oversubscribed") {
  const auto policy = GENERATE(PolicyKind::kFifo, PolicyKind::kEasy, PolicyKind::kBackfill);
  Random random(GENERATE(range(0U, 10U)));
  const Trace trace = random_trace(random);
  const Problem problem = pose_replay(trace, {kMachine, {.policy = policy}}).problem;
  PlainEngine engine;
  SchedulerState state(problem, engine, {});
  const auto scheduler = make_policy(state, random);
  bool sound = true;
  JobIndex next = 0;
  for (Seconds wake = kNever;;) {
    std::vector<std::uint32_t> done;
    const Seconds now =
        engine.advance(std::min(wake, next < problem.jobs.size() ? problem.jobs[next].ready : kNever), done);
    if (now == kNever) break;
    state.set_time(now);
    for (const std::uint32_t ticket : done) state.finish(ticket), state.release(ticket);
    for (; next < problem.jobs.size() && problem.jobs[next].ready <= now; ++next) state.admit(next);
    wake = scheduler->schedule({.arrived = true});
    sound = sound && no_node_is_oversubscribed(state);
  }
  CHECK(sound);
  CHECK(state.queue().empty());
}

TEST_CASE("no job starts before it is eligible, none is lost, and no cap is passed") {
  const auto policy = GENERATE(PolicyKind::kFifo, PolicyKind::kEasy, PolicyKind::kBackfill, PolicyKind::kBuiltin);
  const unsigned seed = GENERATE(range(0U, 10U));
  Random random(seed);
  const Trace trace = random_trace(random);
  const SchedulerConfig config{
      .priority{.age = 500, .fair_share = 1000, .job_size = 200, .max_age = kHour, .half_life = kHour},
      .associations = {{.account = "capped", .limits{.gpus = 6}}},
      .qos = {{.name = "normal", .per_user{.jobs = 3}}}};
  const Problem problem = pose_replay(trace, {kMachine, {.policy = policy, .config = config}}).problem;
  PlainEngine engine;
  const auto outcomes = replay(problem, engine, seed);

  std::size_t wrong = 0;
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    const Job& job = trace.jobs[problem.jobs[index].source];
    const Outcome& outcome = outcomes[index];
    const bool barred = problem.shape_of(index).ways.empty() || (trace.labels[job.account] == "capped" && job.gpus > 6);
    const bool ran_right =
        outcome.start >= job.eligible && std::abs((outcome.end - outcome.start - job.runtime).value()) < 1e-6;
    if (barred ? outcome.completed() : !outcome.completed() || !ran_right) ++wrong;
  }
  CHECK(wrong == 0);
  const auto gpus_of = [&](const std::string& account) {
    return peak(trace, problem, outcomes, [&](const Job& job) {
      return account.empty() || trace.labels[job.account] == account ? size_of(job, true) : 0;
    });
  };
  CHECK(gpus_of("") <= Approx(20));
  CHECK(gpus_of("capped") == Approx(6).margin(0.6));
  CHECK(gpus_of("capped") <= Approx(6));
  CHECK(peak(trace, problem, outcomes, [&](const Job& job) { return trace.labels[job.user] == "user0" ? 1.0 : 0.0; }) <=
        3);
}

TEST_CASE("no cap on GPU-hours is passed by jobs that keep to their limits") {
  const auto policy = GENERATE(PolicyKind::kFifo, PolicyKind::kEasy, PolicyKind::kBackfill);
  Random random(GENERATE(range(0U, 5U)));
  const Trace trace = random_trace(random, true);
  const SchedulerConfig config{.priority{.half_life = {}},
                               .associations = {{.account = "capped", .limits{.gpu_hours = 20}}}};
  const Problem problem = pose_replay(trace, {kMachine, {.policy = policy, .config = config}}).problem;
  PlainEngine engine;
  const auto outcomes = replay(problem, engine);
  double hours = 0;
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    const Job& job = trace.jobs[problem.jobs[index].source];
    if (outcomes[index].completed() && trace.labels[job.account] == "capped")
      hours += size_of(job, true) * (job.runtime / kHour);
  }
  CHECK(hours <= Approx(20));
  CHECK(hours > 19);
}

TEST_CASE("a backfilled job never delays the head of the queue") {
  // With true limits, the first job that has to wait starts under EASY no later than under FIFO, where nobody passes
  // it.
  Random random(GENERATE(range(0U, 40U)));
  const Trace trace = random_trace(random, true);
  const auto run = [&](PolicyKind policy) {
    const Problem problem = pose_replay(trace, {kMachine, {.policy = policy}}).problem;
    PlainEngine engine;
    return std::pair(problem.jobs, replay(problem, engine));
  };
  const auto [jobs, fifo] = run(PolicyKind::kFifo);
  std::size_t head = 0;
  while (fifo.at(head).start <= jobs[head].ready) ++head;
  CHECK(run(PolicyKind::kEasy).second[head].start <= fifo[head].start);
}

TEST_CASE("pooling equal nodes leaves the schedule as it is") {
  const auto policy = GENERATE(PolicyKind::kFifo, PolicyKind::kEasy);
  Random random(GENERATE(range(0U, 5U)));
  Trace trace = random_trace(random);
  for (Job& job : trace.jobs) job.nodes.reset(), job.memory_mib = 1e-3F;
  const auto starts = [&](const UniformMachine& machine) {
    const Problem problem = pose_replay(trace, {machine, {.policy = policy}}).problem;
    PlainEngine engine;
    std::vector<Seconds> times;
    std::ranges::transform(replay(problem, engine), std::back_inserter(times), &Outcome::start);
    return std::pair(problem.nodes.size(), times);
  };
  const auto pooled = starts({12, 4});
  const auto apart = starts({12, 4, {}, 1000});  // a second resource, however ample, keeps the nodes apart
  CHECK(std::pair(pooled.first, apart.first) == std::pair<std::size_t, std::size_t>(1, 12));
  CHECK(pooled.second == apart.second);
}

}  // namespace rackcast::test
