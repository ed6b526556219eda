// Random jobs on storage, storage ports, NICs and uplinks, checked against plain calculations without SimGrid.
#include <cmath>

#include "simcore/engine/forking_simulator.hpp"
#include "tests/support/helpers.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast::test {
namespace {

/// A random platform. Its resources are numbered: the storage, each node's port, each node's NICs, and the uplinks.
class SharedSite {
 public:
  static constexpr std::uint32_t kNodes = 5, kLeaves = 3, kResources = 1 + 2 * kNodes + kLeaves;

  struct Tenant {
    double start = 0, work = 0;
    StorageUse storage;
    UplinkUse links;
    std::array<double, kResources> demands{}, weights{};
  };

  explicit SharedSite(Random& random) : random_(random) {
    for (double& capacity : capacities) capacity = between(50, 150);
    capacities[0] *= 2;
    platform.storage = {BytesPerSecond(capacities[0]), {BytesPerSecond(3), BytesPerSecond(11), BytesPerSecond(40)}};
    for (std::uint32_t node = 0; node < kNodes; ++node)
      platform.nodes.push_back({BytesPerSecond(capacities[1 + kNodes + node]), BytesPerSecond(capacities[1 + node])});
    for (std::uint32_t leaf = 0; leaf < kLeaves; ++leaf)
      platform.uplinks.emplace_back(capacities[1 + 2 * kNodes + leaf]);
  }

  Tenant draw_job(double start) {
    Tenant job{start, between(10, 200), {static_cast<std::uint32_t>(random_.below(3)), up_to(5) - 1}};
    const auto use = [&](std::size_t resource, double demand, int weight) {
      job.weights[resource] = weight;
      return BytesPerSecond(job.demands[resource] = demand);
    };
    use(0, job.storage.weight * platform.storage.streams[job.storage.stream].value(), job.storage.weight);
    if (up_to(3) == 1) return job;
    for (std::uint32_t node = 0; node < kNodes; ++node) {
      if (up_to(3) > 1) continue;
      const int gpus = up_to(8);
      const BytesPerSecond nics = use(1 + kNodes + node, between(1, 120), gpus);
      job.links.nodes.push_back({node, gpus, nics, use(1 + node, between(1, 80), gpus)});
    }
    job.links.per_flow = BytesPerSecond(between(1, 40));
    for (std::uint32_t leaf = 0; leaf < kLeaves; ++leaf) {
      if (up_to(2) > 1) continue;
      const int flows = up_to(4) - 1;
      job.links.leaves.push_back({leaf, flows, 3, BytesPerSecond(between(1, 20))});
      use(1 + 2 * kNodes + leaf, (flows * job.links.per_flow + job.links.leaves.back().storage).value(),
          flows > 0 ? flows : 3);
    }
    return job;
  }

  /// Counts the resources that are overloaded at these rates, and the slowed jobs that have no bottleneck.
  [[nodiscard]] int unfairness(const std::vector<Tenant>& jobs, const std::vector<double>& rates) const {
    std::vector<bool> is_served(jobs.size());
    for (std::size_t job = 0; job < jobs.size(); ++job) is_served[job] = std::abs(rates[job] - 1) < 1e-6;
    int faults = 0;
    for (std::size_t resource = 0; resource < kResources; ++resource) {
      const auto per_weight = [&](std::size_t job) {
        return rates[job] * jobs[job].demands[resource] / std::max(1.0, jobs[job].weights[resource]);
      };
      double load = 0;
      double most = 0;
      for (std::size_t job = 0; job < jobs.size(); ++job) {
        load += rates[job] * jobs[job].demands[resource] / capacities[resource];
        most = std::max(most, per_weight(job));
      }
      faults += load > 1 + 1e-6 ? 1 : 0;
      for (std::size_t job = 0; job < jobs.size() && load > 1 - 1e-6; ++job)
        is_served[job] = is_served[job] || (rates[job] < 1 && per_weight(job) > most * (1 - 1e-6));
    }
    return faults + static_cast<int>(std::ranges::count(is_served, false));
  }

  /// Finds by bisection the most per unit of weight that each resource can give, in turn, until that stops changing.
  [[nodiscard]] std::vector<double> plain_rates(const std::vector<Tenant>& jobs) const {
    std::array<double, kResources> levels{};
    levels.fill(1e3);
    const auto rate_of = [&](const Tenant& job) {
      double rate = 1;
      for (std::size_t resource = 0; resource < kResources; ++resource) {
        if (job.demands[resource] > 0)
          rate = std::min(rate, levels[resource] * job.weights[resource] / job.demands[resource]);
      }
      return rate;
    };
    std::array<double, kResources> before{};
    for (int round = 0; round < 1000 && std::exchange(before, levels) != levels; ++round) {
      for (std::size_t resource = 0; resource < kResources; ++resource) {
        double low = 0;
        for (int halving = 1; halving < 45; ++halving) {
          levels[resource] = low + std::ldexp(1e3, -halving);
          double load = 0;
          for (const Tenant& job : jobs) load += job.demands[resource] > 0 ? rate_of(job) * job.demands[resource] : 0;
          if (load <= capacities[resource]) low = levels[resource];
        }
        levels[resource] = low;
      }
    }
    std::vector<double> rates(jobs.size());
    std::ranges::transform(jobs, rates.begin(), rate_of);
    return rates;
  }

  /// Returns when each job ends, with all the rates worked out afresh at every start and end.
  [[nodiscard]] std::vector<double> plain_ends(const std::vector<Tenant>& jobs) const {
    std::vector<double> ends(jobs.size());
    std::vector<Tenant> running;
    std::vector<std::size_t> numbers;
    double now = 0;
    for (std::size_t next = 0; next < jobs.size() || !running.empty();) {
      const std::vector<double> rates = plain_rates(running);
      double step = next < jobs.size() ? jobs[next].start - now : kNever.value();
      for (std::size_t job = 0; job < running.size(); ++job) step = std::min(step, running[job].work / rates[job]);
      now += step;
      for (std::size_t job = running.size(); job-- > 0;) {
        running[job].work -= step * rates[job];
        if (running[job].work > 1e-9) continue;
        ends[numbers[job]] = now;
        running.erase(running.begin() + static_cast<std::ptrdiff_t>(job));
        numbers.erase(numbers.begin() + static_cast<std::ptrdiff_t>(job));
      }
      if (next == jobs.size() || jobs[next].start > now + 1e-9) continue;
      running.push_back(jobs[next]);
      numbers.push_back(next++);
    }
    return ends;
  }

  Platform platform;
  std::array<double, kResources> capacities{};

 private:
  double between(double low, double high) { return low + (high - low) * random_.uniform(); }
  int up_to(int most) { return 1 + static_cast<int>(random_.below(static_cast<std::size_t>(most))); }

  Random& random_;
};

/// Runs the jobs for a second, and stops them to see how far each got.
std::vector<double> measured_rates(Engine& engine, const std::vector<SharedSite::Tenant>& jobs, Seconds until) {
  for (std::uint32_t job = 0; job < jobs.size(); ++job)
    engine.start(job, Seconds(10), jobs[job].storage, jobs[job].links);
  std::vector<std::uint32_t> done;
  engine.advance(until, done);
  std::vector<double> rates(jobs.size());
  for (std::uint32_t job = 0; job < jobs.size(); ++job) rates[job] = 10 - engine.stop(job).value_or(kNever).value();
  return rates;
}

}  // namespace

TEST_CASE("a job runs at full speed or has a saturated resource on which nobody gets more per unit of weight") {
  Random random(GENERATE(range(1U, 11U)));
  SharedSite site(random);
  const auto work = [&](Engine& engine, const Progress&) {
    int faults = 0;
    int slowed = 0;
    for (int second = 1; second <= 200; ++second) {
      std::vector<SharedSite::Tenant> jobs(1 + random.below(16));
      for (SharedSite::Tenant& job : jobs) job = site.draw_job(0);
      const std::vector<double> rates = measured_rates(engine, jobs, second * kSecond);
      faults += site.unfairness(jobs, rates);
      slowed += static_cast<int>(std::ranges::count_if(rates, [](double rate) { return rate < 0.99; }));
    }
    return to_bytes(std::vector{faults, slowed});
  };
  const auto counts = from_bytes<int>(ForkingSimulator().run_one({site.platform, work}));
  CHECK(counts.at(0) == 0);
  CHECK(counts.at(1) > 500);
}

TEST_CASE("jobs that come and go on all kinds of resource end when a plain calculation says") {
  Random random(GENERATE(1U, 2U, 3U));
  SharedSite site(random);
  // Busy spells alternate with long calm ones, through which a light reader keeps running.
  std::vector<SharedSite::Tenant> jobs;
  double start = 0;
  for (int spell = 0; spell < 2; ++spell) {
    jobs.push_back({start, 20'000, {0, 1}, {}, {3}, {1}});
    for (int job = 0; job < 60; ++job) jobs.push_back(site.draw_job(start += 100 * random.uniform()));
    for (int job = 0; job < 1000; ++job) jobs.push_back({start += 10, 5});
  }
  const auto work = [&](Engine& engine, const Progress&) {
    std::vector<double> ends(jobs.size());
    for (std::uint32_t next = 0;;) {
      std::vector<std::uint32_t> done;
      const Seconds now = engine.advance(next < jobs.size() ? Seconds(jobs[next].start) : kNever, done);
      if (now == kNever) return to_bytes(ends);
      for (const std::uint32_t job : done) ends[job] = now.value();
      for (; next < jobs.size() && jobs[next].start <= now.value(); ++next)
        engine.start(next, Seconds(jobs[next].work), jobs[next].storage, jobs[next].links);
    }
  };
  CHECK_THAT(from_bytes<double>(ForkingSimulator().run_one({site.platform, work})),
             Catch::Matchers::Approx(site.plain_ends(jobs)).epsilon(0).margin(1e-3));
}

}  // namespace rackcast::test
