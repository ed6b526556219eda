// SimGrid's cost grows with the activities that are alive, so a job is not one. Jobs of a stream slow down alike, and
// share one virtual clock; SimGrid is asked for the streams' rates only when the storage is short, and only once for
// each load.
#include "simcore/engine/simgrid_engine.hpp"

#include <xbt/log.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <queue>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Exec.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <utility>

#include "simcore/engine/flow_network.hpp"

namespace rackcast {
namespace {

namespace sg = simgrid::s4u;

/// Running jobs that advance at one rate. `lag` is the time that they have lost to waiting, so a job is done when the
/// clock, less the lag, reaches its mark.
struct Stream {
  struct Entry {
    Seconds mark;
    std::uint32_t ticket = 0;
    std::int32_t weight = 0;

    bool operator<(const Entry& other) const { return mark != other.mark ? mark > other.mark : ticket > other.ticket; }
  };

  std::priority_queue<Entry> jobs;
  Seconds lag;
  double rate = 1;

  [[nodiscard]] Seconds next_end(Seconds now) const {
    if (jobs.empty()) return kNever;
    const Seconds unhindered = std::max(now, jobs.top().mark + lag);
    return rate == 1 ? unhindered : now + (unhindered - now) / rate;
  }
};

class SimGridEngine : public Engine {
 public:
  explicit SimGridEngine(const Platform& platform)
      : storage_(platform.storage), streams_(storage_.streams.size() + 1), weights_(storage_.streams.size()) {
    (void)std::signal(SIGINT, SIG_DFL);  // SimGrid has just put in its own handler
    xbt_log_control_set("root.thres:warning");
    // These make a flow take latency + size / bandwidth, and keep activities from getting lost after a long jump.
    for (const char* setting : {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:1e30",
                                "surf/precision:1e-6", "maxmin/precision:1e-9"}) {
      sg::Engine::set_config(setting);
    }
    sg::NetZone* root = sg::create_star_zone("root");
    for (const Network& network : platform.networks)
      networks_.emplace_back(network, *root, "net" + std::to_string(networks_.size()));
    if (!storage_.streams.empty() && storage_.capacity <= BytesPerSecond{})
      throw std::invalid_argument("storage needs throughput");
    sg::NetZone* room = sg::create_star_zone("storage-room")->set_parent(root);
    server_ = room->create_host("storage", kServerSpeed)->seal();
    room->seal();
    root->seal();
  }

  Seconds all_reduce(std::size_t network, const AllReduce& collective) override {
    const auto [entry, added] = timed_.try_emplace({network, collective});
    if (added) entry->second = networks_.at(network).all_reduce(collective);
    return entry->second;
  }

  void start(std::uint32_t ticket, Seconds work, StorageUse storage) override {
    Stream& stream = storage.weight > 0 ? streams_[storage.stream] : streams_.back();
    stream.jobs.push({now_ + work - stream.lag, ticket, storage.weight});
    if (storage.weight == 0) return;
    weights_[storage.stream] += storage.weight;
    load_changed_ = true;
  }

  Seconds advance(Seconds until, std::vector<std::uint32_t>& done) override {
    if (!origin_) origin_ = sg::Engine::get_clock();
    if (std::exchange(load_changed_, false)) share_storage();
    Seconds next = until;
    for (const Stream& stream : streams_) next = std::min(next, stream.next_end(now_));
    if (next == kNever) return kNever;

    for (std::size_t index = 0; index < streams_.size(); ++index) {
      Stream& stream = streams_[index];
      for (; stream.next_end(now_) <= next; stream.jobs.pop()) {
        const Stream::Entry& job = stream.jobs.top();
        done.push_back(job.ticket);
        if (job.weight == 0) continue;
        weights_[index] -= job.weight;
        load_changed_ = true;
      }
      stream.lag = stream.jobs.empty() ? Seconds{} : stream.lag + (next - now_) * (1 - stream.rate);
    }
    if (*origin_ + next.value() > sg::Engine::get_clock() + kShortestJump) simgrid_.run_until(*origin_ + next.value());
    return now_ = next;
  }

 private:
  static constexpr double kServerSpeed = 1e9;  // stands for the storage's capacity, whatever that is
  static constexpr double kShortestJump = 1e-3;

  void share_storage() {
    BytesPerSecond demand;
    for (std::size_t index = 0; index < weights_.size(); ++index) demand += weights_[index] * storage_.streams[index];
    const std::vector<double>* rates = nullptr;
    if (demand > storage_.capacity) {
      constexpr std::size_t kMostRemembered = 200'000;
      if (solved_.size() > kMostRemembered) solved_.clear();
      const auto [entry, added] = solved_.try_emplace(weights_);
      if (added) entry->second = solve();
      rates = &entry->second;
    }
    for (std::size_t index = 0; index < weights_.size(); ++index)
      streams_[index].rate = rates != nullptr ? (*rates)[index] : 1;
  }

  /// Runs one activity for each stream on the storage for a moment, and reads what each got of what it asked for.
  std::vector<double> solve() {
    constexpr double kMoment = 2 * kShortestJump;
    std::vector<std::pair<sg::ExecPtr, double>> activities(weights_.size());
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      if (weights_[index] == 0) continue;
      auto& [activity, asked] = activities[index];
      asked = kServerSpeed * (weights_[index] * storage_.streams[index] / storage_.capacity);
      activity = sg::Exec::init()->set_flops_amount(asked)->set_bound(asked)->set_priority(weights_[index]);
      activity->set_host(server_)->start();
    }
    const double began = sg::Engine::get_clock();
    simgrid_.run_until(began + kMoment);
    const double elapsed = sg::Engine::get_clock() - began;

    std::vector<double> rates(weights_.size(), 1);
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      const auto& [activity, asked] = activities[index];
      if (!activity) continue;
      const double rate = (asked - activity->get_remaining()) / elapsed / asked;
      if (!(rate > 0)) throw std::runtime_error("the storage is too slow for these jobs to advance at all");
      if (rate < 1 - 1e-9) rates[index] = rate;
    }
    for (const auto& [activity, asked] : activities) {
      if (activity) activity->cancel();
    }
    // SimGrid reaps cancelled activities on its next run, and crashes if they have been dropped by then.
    simgrid_.run_until(sg::Engine::get_clock() + kShortestJump);
    return rates;
  }

  sg::Engine simgrid_{"rackcast"};
  SharedStorage storage_;
  std::vector<FlowNetwork> networks_;
  std::map<std::pair<std::size_t, AllReduce>, Seconds> timed_;
  sg::Host* server_ = nullptr;
  std::vector<Stream> streams_;  // the last is for jobs that draw nothing
  std::vector<std::int32_t> weights_;
  std::map<std::vector<std::int32_t>, std::vector<double>> solved_;
  bool load_changed_ = false;
  std::optional<double> origin_;  // SimGrid's clock when the replay began, after the collectives
  Seconds now_;
};

}  // namespace

std::unique_ptr<Engine> make_simgrid_engine(const Platform& platform) {
  return std::make_unique<SimGridEngine>(platform);
}

}  // namespace rackcast
