#include <csignal>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Exec.hpp>
#include <simgrid/s4u/Host.hpp>

#include "simcore/engine/forking_simulator.hpp"
#include "simcore/engine/simgrid_zones.hpp"
#include "simcore/performance/collectives.hpp"
#include "tests/support/helpers.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast::test {
namespace {

struct Work {
  double start = 0;
  double seconds = 0;
  StorageUse storage;
  UplinkUse uplinks;
};

double all_reduce(const Network& network, const Ranks& ranks, double bytes) {
  const auto work = [&](Engine& engine, const Progress&) {
    return to_bytes(std::vector{Collectives(engine, 0).all_reduce(ranks, Bytes(bytes)).value()});
  };
  return from_bytes<double>(ForkingSimulator().run_one({{{network}}, work})).at(0);
}

Tier tier(int members, int block, double rate, double uplink_rate, double latency = 0) {
  return {members, block, BytesPerSecond(rate), BytesPerSecond(uplink_rate), Seconds(latency)};
}

/// Its tree is too slow to be chosen.
Network rings_only(const Tier& nodes, const Tier& gpus = tier(1, 1, 1, 1)) {
  return {.nodes = nodes, .gpus = gpus, .tree_share = 1e-4};
}

SharedStorage storage(double capacity, const std::vector<double>& demands) {
  SharedStorage shared{BytesPerSecond(capacity)};
  for (const double demand : demands) shared.streams.emplace_back(demand);
  return shared;
}

/// When each job ends. They must come in order of their starts.
std::vector<double> ends_of(const SharedStorage& shared, const std::vector<Work>& jobs,
                            const std::vector<BytesPerSecond>& uplinks = {}, const std::vector<NodeLinks>& nodes = {}) {
  return from_bytes<double>(ForkingSimulator().run_one(
      {{{}, shared, uplinks, nodes}, [&](Engine& engine, const Progress&) {
         std::vector<double> ends(jobs.size());
         for (std::uint32_t next = 0;;) {
           std::vector<std::uint32_t> done;
           const Seconds now = engine.advance(next < jobs.size() ? Seconds(jobs[next].start) : kNever, done);
           if (now == kNever) return to_bytes(ends);
           for (const std::uint32_t job : done) ends[job] = now.value();
           for (; next < jobs.size() && jobs[next].start <= now.value(); ++next)
             engine.start(next, Seconds(jobs[next].seconds), jobs[next].storage, jobs[next].uplinks);
         }
       }}));
}

/// The same by the slow and plain way: one SimGrid activity for each job.
std::vector<double> oracle_ends_of(const SharedStorage& shared, const std::vector<Work>& jobs) {
  namespace sg = simgrid::s4u;
  ForkingSimulator without_an_engine([](const Platform&) { return std::make_unique<PlainEngine>(); });
  return from_bytes<double>(without_an_engine.run_one(
      {{}, [&](Engine&, const Progress&) {
         static sg::Engine simgrid("oracle");
         sg::NetZone& zone = zones::open_platform(simgrid);
         sg::Host* server = &zones::add_host(zone, "storage", shared.capacity.value());
         zones::seal_platform(simgrid, zone);
         std::vector<sg::ExecPtr> activities;
         for (const Work& job : jobs) {
           simgrid.run_until(job.start);
           const double demand = job.storage.weight * shared.streams[job.storage.stream].value();
           activities.push_back(sg::Exec::init()
                                    ->set_flops_amount(demand * job.seconds)
                                    ->set_bound(demand)
                                    ->set_priority(job.storage.weight));
           activities.back()->set_host(server)->start();
         }
         simgrid.run();
         std::vector<double> ends;
         ends.reserve(activities.size());
         for (const auto& activity : activities) ends.push_back(activity->get_finish_time());
         return to_bytes(ends);
       }}));
}

/// Passes calls on to an engine, and notes how far SimGrid's clock is from the replay's after each.
class ClockWatcher : public Execution {
 public:
  explicit ClockWatcher(Engine& engine) : engine_(engine) {}

  void start(std::uint32_t ticket, Seconds work, StorageUse use, const UplinkUse& uplinks) override {
    engine_.start(ticket, work, use, uplinks);
  }
  Seconds advance(Seconds until, std::vector<std::uint32_t>& done) override {
    const Seconds next = engine_.advance(until, done);
    if (next != kNever) now_ = next;
    note();
    return next;
  }
  Seconds quiet_until() override {
    const Seconds next = engine_.quiet_until();
    note();
    return next;
  }
  [[nodiscard]] Seconds lost_on_uplinks() const override { return {}; }

  [[nodiscard]] double clock() const { return simgrid::s4u::Engine::get_clock() - origin_; }
  [[nodiscard]] double largest_gap() const { return largest_gap_; }

 private:
  void note() { largest_gap_ = std::max(largest_gap_, std::abs(clock() - now_.value())); }

  Engine& engine_;
  double origin_ = simgrid::s4u::Engine::get_clock();
  Seconds now_;
  double largest_gap_ = 0;
};

}  // namespace

TEST_CASE("SimGrid's clock is at each event of a replay, with or without contention") {
  // Two jobs run at a time. If each wants all of the storage, they take twice as long: the second pair ends at 400 s.
  const auto [demand, end] = GENERATE(table<double, double>({{1, 200}, {100, 400}}));
  const Trace trace = trace_of("submit,runtime,gpus\n0,100,1\n0,100,1\n10,100,1\n20,100,1\n");
  ProblemBuilder builder({Resources::of(2, 2, 2)}, {.policy = PolicyKind::kFifo});
  NodeSet all(1);
  all.put(0, true);
  Request way = must(builder.request(Resources::of(1, 1, 1), 1, builder.pool(all)));
  way.storage = {0, 1};
  builder.add_shape({{way}});
  const Problem problem = std::move(builder).finish(trace, {0, 0, 0, 0});
  const auto work = [&](Engine& engine, const Progress&) {
    (void)engine.ring_step(0, {true, 2, 0, Bytes(1e9)});
    ClockWatcher watcher(engine);
    const Seconds last_end = replay(problem, watcher).back().end;
    return to_bytes(std::vector{last_end.value(), watcher.clock(), watcher.largest_gap()});
  };
  const Platform platform{{rings_only(tier(2, 2, 3e9, 1e15))}, storage(100, {demand})};
  CHECK_THAT(from_bytes<double>(ForkingSimulator().run_one({platform, work})),
             Catch::Matchers::Approx(std::vector{end, end, 0.0}).epsilon(0).margin(1e-6));
}

TEST_CASE("the engine is quiet until the next completion, and reports jobs that end together by stream and ticket") {
  const auto work = [](Engine& engine, const Progress&) {
    std::vector<double> seen{engine.quiet_until().value()};
    engine.start(0, Seconds(10), {}, {{{0, 1}}, BytesPerSecond(1)});
    engine.start(1, Seconds(10), {}, {});
    engine.start(4, Seconds(10), {0, 1}, {});
    engine.start(3, Seconds(10), {1, 1}, {});
    engine.start(2, Seconds(10), {1, 1}, {});
    engine.start(5, Seconds(40), {0, 1}, {});
    seen.push_back(engine.quiet_until().value());
    std::vector<std::uint32_t> done;
    engine.advance(kNever, done);
    seen.insert(seen.end(), done.begin(), done.end());
    engine.start(0, Seconds(40), {0, 7}, {});  // the storage now gives the last job's other 30 s half speed
    seen.push_back(engine.quiet_until().value());
    return to_bytes(seen);
  };
  CHECK(from_bytes<double>(ForkingSimulator().run_one({{{}, storage(4, {1, 1}), {BytesPerSecond(1)}}, work})) ==
        std::vector<double>{kNever.value(), 10, 4, 2, 3, 1, 0, 70});
}

TEST_CASE("jobs end on time at dates that a double holds only to the second") {
  CHECK(ends_of({}, {{0.3, 0.4}, {1e15 + 0.125, 8}, {7e15 + 1, 8}}) == std::vector{0.3 + 0.4, 1e15 + 8.125, 7e15 + 9});
}

TEST_CASE("an all-reduce between nodes takes what the alpha-beta formula gives") {
  const int nodes = GENERATE(2, 7, 256);
  const double bytes = GENERATE(1792e3, 1792e6);
  CHECK(all_reduce(rings_only(tier(nodes, nodes, 12.5e9, 1e15, 5e-6)), {nodes, 1}, bytes) ==
        Approx(2 * (nodes - 1) * (5e-6 + bytes / nodes / 12.5e9)).epsilon(1e-6));
}

TEST_CASE("a ring over nodes of several GPUs runs at the slower of its two kinds of link") {
  const Tier gpus = tier(8, 8, 400e9, 1e15, 1e-6);
  CHECK(all_reduce(rings_only(tier(4, 4, 50e9, 1e15), gpus), {1, 8}, 8e9) == Approx(14 * (1e-6 + 1e9 / 400e9)));
  CHECK(all_reduce(rings_only(tier(4, 4, 50e9, 1e15), gpus), {4, 8}, 8e9) ==
        Approx(2 * 31 / 32.0 * 8e9 / 50e9).epsilon(1e-3));
  CHECK(all_reduce(rings_only(tier(4, 4, 800e9, 1e15), gpus), {4, 8}, 8e9) ==
        Approx(2 * 31 / 32.0 * 8e9 / 400e9).epsilon(3e-3));
}

TEST_CASE("a small all-reduce climbs a tree, and a switch that adds halves the traffic") {
  Network network{.nodes = tier(64, 64, 50e9, 1e15, 5e-6), .gpus = tier(8, 8, 400e9, 1e15)};
  CHECK(all_reduce(network, {64, 1}, 8) == Approx(2 * 6 * 5e-6).epsilon(1e-3));
  network.switch_speed = 1;
  CHECK(all_reduce(network, {1, 8}, 8e9) == Approx(9e9 / 400e9));
}

TEST_CASE("flows that leave a leaf share its uplink") {
  const Network network = rings_only(tier(8, 4, 10e9, 20e9));
  CHECK(all_reduce(network, {4, 1}, 4e9) == Approx(6 * 0.1));         // inside one leaf, at 10 GB/s
  CHECK(all_reduce(network, {8, 1}, 8e9) == Approx(14 * 0.2));        // four flows on 20 GB/s
  CHECK(all_reduce(network, {6, 1, 1, 2}, 6e9) == Approx(10 * 0.1));  // four and two: only two flows cross
}

TEST_CASE("a ring over a hundred thousand nodes takes what the alpha-beta formula gives") {
  // All 32 flows of a leaf leave it, over uplinks of 80 GB/s.
  CHECK(all_reduce(rings_only(tier(100'000, 32, 10e9, 80e9)), {100'000, 1}, 1e14) == Approx(2 * 99'999 * 0.4));
}

TEST_CASE("networks that share SimGrid's links keep their own sizes and uplinks") {
  const Platform platform{
      {rings_only(tier(8, 4, 10e9, 20e9)), rings_only(tier(6, 4, 10e9, 20e9)), rings_only(tier(8, 4, 10e9, 10e9))}};
  const auto step_on = [&](std::size_t network) {
    return from_bytes<double>(
               ForkingSimulator().run_one({platform,
                                           [&](Engine& engine, const Progress&) {
                                             return to_bytes(std::vector{
                                                 engine.ring_step(network, {true, 8, 4, Bytes(1e9)}).value()});
                                           }}))
        .at(0);
  };
  CHECK(step_on(0) == Approx(0.2));
  CHECK_THROWS_WITH(step_on(1), Contains("does not fit"));
  CHECK(step_on(2) == Approx(0.4));
}

TEST_CASE("the formula that constants are fitted with gives the times of the flows") {
  Random random(GENERATE(range(1U, 13U)));
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random.below(static_cast<std::size_t>(most))); };
  Network network{.nodes = tier(1 + up_to(40), up_to(9), 1e9 * up_to(50), 1e9 * up_to(100), 5e-6),
                  .gpus = tier(8, 2, 30e9, 1e9 * up_to(60), 2e-6)};
  network.nodes.uplink_latency = Seconds(1e-6);
  const Ranks ranks{up_to(network.nodes.members), up_to(8)};
  const double bytes = std::pow(10, 5 + up_to(5));
  FormulaFlows formula(network);
  CHECK(all_reduce(network, ranks, bytes) ==
        Approx(Collectives(formula, 0).all_reduce(ranks, Bytes(bytes)).value()).epsilon(1e-3));
}

TEST_CASE("jobs share an uplink only where they meet on it, and run at their tightest resource") {
  const std::vector uplinks(3, BytesPerSecond(100));
  const auto over = [](std::uint32_t first, std::uint32_t second) {
    return UplinkUse{{{first, 2}, {second, 2}}, BytesPerSecond(40), 8};
  };
  // Each wants 80 of 100 on leaf 1, as in the case of the storage below.
  CHECK_THAT(ends_of(storage(100, {200}), {{0, 100, {}, over(0, 1)}, {20, 25, {}, over(1, 2)}}, uplinks),
             Catch::Matchers::Approx(std::vector{115.0, 60.0}));
  CHECK_THAT(
      ends_of(storage(100, {200}), {{0, 100, {}, over(0, 1)}, {20, 25, {}, {{{2, 2}}, BytesPerSecond(40)}}}, uplinks),
      Catch::Matchers::Approx(std::vector{100.0, 45.0}));
  // The storage holds the second to half speed, for 50 s, in which it uses 40 of leaf 1. The first gets the other 60,
  // a rate of 0.75, and does 37.5 of its 100.
  CHECK_THAT(ends_of(storage(100, {200}), {{0, 100, {}, over(0, 1)}, {0, 25, {0, 1}, over(1, 2)}}, uplinks),
             Catch::Matchers::Approx(std::vector{112.5, 50.0}));
}

TEST_CASE("jobs on one node share its NICs by their GPUs, and its storage port leaves storage to others") {
  const std::vector nodes(2, NodeLinks{BytesPerSecond(100), BytesPerSecond(20)});
  const auto on = [](std::uint32_t node, int gpus, double nics, double port) {
    return UplinkUse{.nodes{{node, gpus, BytesPerSecond(nics), BytesPerSecond(port)}}};
  };
  // They get 75 and 25 of the NICs. The first ends at 40 s, when the second has done 10 of its 30.
  CHECK_THAT(ends_of({}, {{0, 30, {}, on(0, 3, 100, 0)}, {0, 30, {}, on(0, 1, 100, 0)}, {0, 30, {}, on(1, 1, 100, 0)}},
                     {}, nodes),
             Catch::Matchers::Approx(std::vector{40.0, 60.0, 30.0}));
  // Both want all 100 of the storage. The port holds the first to 20, so the second gets 80.
  CHECK_THAT(ends_of(storage(100, {100}), {{0, 40, {0, 1}, on(0, 1, 0, 100)}, {0, 40, {0, 1}}}, {}, nodes),
             Catch::Matchers::Approx(std::vector{200.0, 50.0}));
}

TEST_CASE("two jobs share storage only while both run") {
  // Each wants 80 of 100. Together they get 50 each, a rate of 0.625: the second takes 40 s for its 25, in which the
  // first does 25 as well, and so loses 15 s.
  CHECK_THAT(ends_of(storage(100, {80}), {{0, 100, {0, 1}}, {20, 25, {0, 1}}}),
             Catch::Matchers::Approx(std::vector{115.0, 60.0}));
  CHECK(ends_of(storage(100, {50}), {{0, 100, {0, 1}}, {20, 25, {0, 1}}}) == std::vector{100.0, 45.0});
}

TEST_CASE("of three jobs sharing storage, a light reader is not slowed") {
  // Wanting 10, 60 and 90 of 100, they get 10, 45 and 45. The second ends at 60 / 0.75 = 80 s, when the third has done
  // 40; from then on there is enough, and its other 60 take until 140 s.
  CHECK_THAT(ends_of(storage(100, {10, 60, 90}), {{0, 100, {0, 1}}, {0, 60, {1, 1}}, {0, 100, {2, 1}}}),
             Catch::Matchers::Approx(std::vector{100.0, 80.0, 140.0}));
}

TEST_CASE("a job's share of storage follows its GPUs, and a job that reads nothing is untouched") {
  CHECK_THAT(ends_of(storage(100, {50}), {{0, 10, {0, 3}}, {0, 10, {0, 1}}, {0, 10, {}}}),
             Catch::Matchers::Approx(std::vector{20.0, 20.0, 10.0}));
}

TEST_CASE("streams give the end times of one activity for each job") {
  Random random(GENERATE(1U, 2U, 3U));
  const SharedStorage shared = storage(1e9, {1e7, 6e7, 2e8});
  std::vector<Work> jobs;
  for (double start = 1; jobs.size() < 150; start += 1 + 60 * random.uniform()) {
    jobs.push_back({start,
                    10 + 300 * random.uniform(),
                    {static_cast<std::uint32_t>(random.below(3)), 1 + static_cast<int>(random.below(4))}});
  }
  const std::vector<double> ends = ends_of(shared, jobs);
  CHECK_THAT(ends, Catch::Matchers::Approx(oracle_ends_of(shared, jobs)).epsilon(0).margin(1e-3));
  CHECK(std::ranges::count_if(
            jobs, [&, i = 0U](const Work& job) mutable { return ends[i++] > job.start + job.seconds + 1; }) > 30);
}

TEST_CASE("work is conserved over a simulated year") {
  // With one stream every running job has the rate min(1, capacity / demand). Integrated between a job's start and the
  // end that the engine gave it, that must come to the job's work.
  Random random(4);
  std::vector<Work> jobs;
  for (Seconds start; start < kYear; start += Seconds(3000 * random.uniform())) {
    jobs.push_back({start.value(), 1 + 20'000 * random.uniform(), {0, 1 + static_cast<int>(random.below(8))}});
  }
  const std::vector<double> ends = ends_of(storage(36, {1}), jobs);
  std::map<double, int> changes;
  for (std::size_t i = 0; i < jobs.size(); ++i)
    changes[jobs[i].start] += jobs[i].storage.weight, changes[ends[i]] -= jobs[i].storage.weight;
  std::map<double, double> done_by;
  double done = 0;
  double last = 0;
  int demand = 0;
  for (const auto& [time, change] : changes) {
    done_by[time] = done += (time - last) * std::min(1.0, 36.0 / std::max(1, demand));
    last = time;
    demand += change;
  }
  double worst = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i)
    worst = std::max(worst, std::abs(done_by[ends[i]] - done_by[jobs[i].start] - jobs[i].seconds));
  CHECK(worst < 1e-3);
  CHECK(done < 0.95 * last);  // the storage was short for a good part of the year
}

TEST_CASE("a task that crashes or throws is reported, and the others finish") {
  const auto answer = [](Engine&, const Progress& progress) {
    progress(0.5);
    return std::string(1'000'000, '\xff');
  };
  std::vector<double> reports;
  const auto results = ForkingSimulator().run(
      {{{}, [](Engine&, const Progress&) { return std::to_string(std::raise(SIGKILL)); }},
       {{}, answer},
       {{}, [](Engine&, const Progress&) -> std::string { throw std::runtime_error("no luck"); }},
       {{{Network{}}}, answer}},
      [&](double share) { reports.push_back(share); });
  CHECK_THAT(must(results[0].error), Contains("signal 9"));
  CHECK(results[1].bytes == std::string(1'000'000, '\xff'));
  CHECK_THAT(must(results[2].error), Contains("no luck"));
  CHECK_THAT(must(results[3].error), Contains("bandwidth"));
  CHECK(std::ranges::is_sorted(reports));
  CHECK(reports.back() == 1);
}

}  // namespace rackcast::test
