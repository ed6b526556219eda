#include "simcore/engine/simgrid_engine.hpp"

#include <xbt/log.h>

#include <algorithm>
#include <map>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <utility>

#include "simcore/engine/flow_network.hpp"
#include "simcore/engine/running_jobs.hpp"
#include "simcore/engine/simgrid_zones.hpp"

namespace rackcast {
namespace {

namespace sg = simgrid::s4u;

sg::NetZone& open_quietly(sg::Engine& simgrid) {
  os::end_on_interruption();  // SimGrid has just put in its own handler
  xbt_log_control_set("root.thres:warning");
  return zones::open_platform(simgrid);
}

class SimGridEngine : public Engine {
 public:
  explicit SimGridEngine(Platform platform)
      : root_(open_quietly(simgrid_)), platform_(std::move(platform)), solver_(root_), jobs_(platform_, solver_) {
    for (const Network& network : platform_.networks) {
      for (const Tier* tier : {&network.gpus, &network.nodes}) add_tier(*tier);
    }
    zones::seal_platform(simgrid_, root_);
  }

  [[nodiscard]] const Network& network(std::size_t index) const override { return platform_.networks.at(index); }

  Seconds ring_step(std::size_t network, const RingStep& step) override {
    const auto [entry, added] = timed_.try_emplace({network, step});
    if (!added) return entry->second;
    entry->second = tiers_.at(2 * network + (step.between_nodes ? 1 : 0)).ring_step(step);
    origin_ = sg::Engine::get_clock() - jobs_.now().value();
    return entry->second;
  }

  void start(std::uint32_t ticket, Seconds work, StorageUse storage, const UplinkUse& uplinks) override {
    jobs_.start(ticket, work, storage, uplinks);
  }

  /// Returns the replay's own time, because subtracting the origin from SimGrid's clock would round it.
  Seconds advance(Seconds until, std::vector<std::uint32_t>& done) override {
    const Seconds next = jobs_.advance(until, done);
    if (next != kNever) run_until(origin_ + next.value());
    return next;
  }

  std::optional<Seconds> stop(std::uint32_t ticket) override { return jobs_.stop(ticket); }
  [[nodiscard]] Seconds quiet_until() override { return jobs_.next_end(); }
  [[nodiscard]] Seconds lost_on_uplinks() const override { return jobs_.lost_on_fabric(); }

 private:
  /// Tiers that differ only in size share their hosts and links.
  void add_tier(const Tier& tier) {
    const auto alike = std::ranges::find_if(tiers_, [&](const FlowTier& built) { return built.can_stand_for(tier); });
    tiers_.push_back(alike != tiers_.end() ? alike->standing_for(tier)
                                           : FlowTier(tier, root_, "tier" + std::to_string(tiers_.size())));
  }

  /// SimGrid adds each jump to its clock, and aborts if rounding takes it past the date by 10 microseconds. That can
  /// happen only at very late dates, and never to a jump that at most doubles the clock, since that one is exact.
  void run_until(double date) const {
    constexpr double kLatestSafeDate = 1e9;
    for (double clock = sg::Engine::get_clock(); clock < date;) {
      const double stage = std::min(date, std::max(kLatestSafeDate, 2 * clock));
      simgrid_.run_until(stage);
      clock = stage < date ? sg::Engine::get_clock() : date;
    }
  }

  sg::Engine simgrid_{"rackcast"};
  sg::NetZone& root_;
  Platform platform_;
  ResourceSolver solver_;
  RunningJobs jobs_;
  std::vector<FlowTier> tiers_;  // for each network, that of its GPUs and that of its nodes
  std::map<std::pair<std::size_t, RingStep>, Seconds> timed_;
  double origin_ = 0;  // SimGrid's clock at the replay's time zero, which is after the collectives
};

}  // namespace

std::unique_ptr<Engine> make_simgrid_engine(const Platform& platform) {
  // SimGrid's own Ctrl-C handler, which prints its state, is in place until the constructor has replaced it.
  std::unique_ptr<Engine> engine;
  os::defer_interruptions([&] { engine = std::make_unique<SimGridEngine>(platform); });
  return engine;
}

}  // namespace rackcast
