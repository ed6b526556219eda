#pragma once

#include <array>
#include <cmath>

#include "simcore/scheduling/problem.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast::test {

/// Draws a busy site, with a random choice of the scheduler's features.
class BusyProblem {
 public:
  explicit BusyProblem(std::uint64_t seed) : random_(seed) {}

  Problem draw(std::size_t jobs) && {
    const auto count = static_cast<std::size_t>(one_in(4) ? 60 + pick(80) : 3 + pick(10));
    ProblemBuilder builder(std::vector(count, Resources::of(4, 16, 64'000)), draw_config());
    add_shapes(builder, count);
    Trace trace;
    std::vector<std::uint32_t> shapes;
    const int mean_gap = (one_in(2) ? 2400 : 1200) / static_cast<int>(count);
    const bool has_arrays = one_in(2);
    const bool has_overruns = one_in(3);
    for (Seconds submit; trace.jobs.size() < jobs; submit += Seconds(pick(6 * mean_gap))) {
      Job job{.submit = submit, .eligible = submit};
      const int user = pick(12);
      job.user = trace.labels.intern("u" + std::to_string(user));
      job.account = trace.labels.intern("a" + std::to_string(user % 5));
      job.qos = trace.labels.intern(one_in(4) ? "low" : "normal");
      job.time_limit = Seconds(300 << pick(6));
      const int tasks = has_arrays && one_in(20) ? 2 + pick(30) : 1;
      job.array = tasks > 1 ? static_cast<std::uint32_t>(trace.jobs.size() + 1) : 0;
      shapes.insert(shapes.end(), static_cast<std::size_t>(tasks), static_cast<std::uint32_t>(pick(kShapes)));
      while (trace.jobs.size() < shapes.size()) {
        job.runtime = *job.time_limit * ((has_overruns ? 1.1 : 1) * random_.uniform());
        trace.jobs.push_back(job);
      }
    }
    Problem problem = std::move(builder).finish(trace, shapes);
    add_conditions(problem);
    return problem;
  }

 private:
  static constexpr int kShapes = 10;

  int pick(int count) { return static_cast<int>(random_.below(static_cast<std::size_t>(count))); }
  bool one_in(int count) { return pick(count) == 0; }

  SchedulerConfig draw_config() {
    SchedulerConfig config{.qos = {{.name = "normal", .preempts = {"low"}}, {.name = "low"}}};
    config.policy = one_in(5) ? static_cast<PolicyKind>(pick(4)) : PolicyKind::kBackfill;
    if (!one_in(4)) config.priority = {.age = 1000.0 * pick(3), .fair_share = 10'000, .max_age = kDay};
    config.priority.half_life = one_in(3) ? kHour : kWeek;
    config.priority.reset_period = one_in(5) ? kDay : Seconds{};
    config.timers.bf_window = one_in(2) ? 2 * kHour : kDay;
    config.timers.bf_resolution = one_in(2) ? 10 * kMinute : kMinute;
    config.timers.bf_batch_window = Seconds(30 * pick(2));
    config.timers.bf_max_job_test = one_in(3) ? 25 : 500;
    config.timers.bf_max_job_user = one_in(6) ? 4 : 0;
    config.timers.bf_max_job_array_resv = one_in(2) ? 3 : 20;
    config.timers.default_queue_depth = one_in(3) ? 5 : 100;
    config.preemption.by = one_in(3) ? PreemptBy::kQos : PreemptBy::kNone;
    config.preemption.mode = static_cast<PreemptMode>(1 + pick(3));
    config.qos.back().grace_time = Seconds(60 * pick(2));
    config.qos.back().no_reserve = one_in(5);
    if (one_in(3)) config.qos.front().per_user.gpus = 12;
    if (one_in(8)) config.qos.front().per_account.nodes = 3;
    if (one_in(8)) config.qos.back().per_user.gpu_hours = 100;
    if (one_in(2)) {
      config.associations = {{.account = "a0", .shares = pick(3)},
                             {.account = "a1", .parent = "a0", .shares = 2},
                             {.account = "a2", .user = "u2", .shares = std::nullopt}};
    }
    config.availability = one_in(6) ? 0.9 : 1;
    return config;
  }

  void add_shapes(ProblemBuilder& builder, std::size_t count) {
    const NodeSet all(count, true);
    NodeSet fast(count);
    for (std::size_t node = 0; node <= count / 3; ++node) fast.put(node, true);
    NodeSet slow = all;
    slow.remove(fast);
    const std::vector<NodeSet> pools = one_in(3) ? std::vector{fast, slow} : std::vector{all};
    for (const int gpus : std::array<int, kShapes>{0, 1, 1, 1, 1, 2, 2, 4, 8, 12}) {
      Shape shape{.blocks = builder.pool(all)};
      const Resources total = Resources::of(gpus, 2 + gpus * pick(4), 4000 * gpus);
      const auto nodes = one_in(4) ? std::nullopt : std::optional(std::max(1, gpus / 4));
      for (const NodeSet& pool : pools) {
        auto option = builder.request(total, nodes, builder.pool(pool));
        if (!option) continue;
        option->time_scale = pool == slow ? 1.5 : 1;
        shape.ways.push_back(*option);
      }
      builder.add_shape(shape);
    }
  }

  void add_conditions(Problem& problem) {
    if (one_in(4)) problem.failures = {.per_node_second = 1e-6, .restart = kMinute, .repair = kHour};
    if (one_in(8)) problem.burst = {.after = 3 * kHour};
    const Seconds span = problem.jobs.back().ready;
    for (int left = one_in(3) ? 4 : 0; left > 0; --left) {
      const Seconds begin = span * ((5 - left - random_.uniform()) / 4);
      Outage outage{begin, begin + kHour * (1 + pick(3)), NodeSet(problem.nodes.size(), true),
                    static_cast<Notice>(pick(4))};
      outage.spared.keep_if([&](std::size_t) { return one_in(2); });
      problem.outages.push_back(outage);
    }
  }

  Random random_;
};

}  // namespace rackcast::test
