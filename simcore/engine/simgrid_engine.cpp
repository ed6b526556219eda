// SimGrid's cost grows with the number of live activities, so jobs are not activities. All jobs of a storage stream
// slow down by the same factor and share one virtual clock. SimGrid solves the streams' rates only when the storage is
// oversubscribed, and once per distinct load. Only the few jobs that span leaf switches are tracked individually.
#include "simcore/engine/simgrid_engine.hpp"

#include <xbt/log.h>

#include <algorithm>
#include <map>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Exec.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <tuple>
#include <utility>

#include "simcore/engine/flow_network.hpp"
#include "simcore/engine/simgrid_zones.hpp"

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

  std::vector<Entry> jobs;  // a heap, with the first to end in front
  Seconds lag;
  double rate = 1;
  bool is_used = false;

  void pop() {
    std::pop_heap(jobs.begin(), jobs.end());
    jobs.pop_back();
  }
  [[nodiscard]] Seconds next_end(Seconds now) const {
    if (jobs.empty()) return kNever;
    const Seconds at_full_speed = std::max(now, jobs.front().mark + lag);
    return rate == 1 ? at_full_speed : now + (at_full_speed - now) / rate;
  }
};

/// A running job that shares uplinks. It advances at the lowest of the rates that its storage and its leaves allow.
struct MultiLeafJob {
  std::uint32_t ticket = 0;
  Seconds work;  ///< remaining, at full speed
  StorageUse storage;
  UplinkUse uplinks;
  double uplink_rate = 1;
};

/// One user of a resource: the share of it that it asks for, and its weight.
using Claim = std::pair<double, std::int32_t>;

class SimGridEngine : public Engine {
 public:
  explicit SimGridEngine(const Platform& platform)
      : platform_(platform),
        storage_(platform_.storage),
        streams_(storage_.streams.size() + 1),
        weights_(storage_.streams.size()) {
    os::end_on_interruption();  // SimGrid has just put in its own handler
    xbt_log_control_set("root.thres:warning");
    sg::NetZone& root = zones::open_platform(simgrid_);
    for (const Network& network : platform.networks) {
      for (const Tier* tier : {&network.gpus, &network.nodes})
        tiers_.emplace_back(*tier, root, "tier" + std::to_string(tiers_.size()));
    }
    if (!storage_.streams.empty() && storage_.capacity <= BytesPerSecond{})
      throw std::invalid_argument("storage needs throughput");
    sg::NetZone& room = zones::add_star(root, "storage-room");
    server_ = &zones::add_host(room, "storage", kServerSpeed);
    room.seal();
    zones::seal_platform(simgrid_, root);
  }

  [[nodiscard]] const Network& network(std::size_t index) const override { return platform_.networks.at(index); }

  Seconds ring_step(std::size_t network, const RingStep& step) override {
    const auto [entry, added] = timed_.try_emplace({network, step});
    if (added) entry->second = tiers_.at(2 * network + (step.between_nodes ? 1 : 0)).ring_step(step);
    return entry->second;
  }

  void start(std::uint32_t ticket, Seconds work, StorageUse storage, const UplinkUse& uplinks) override {
    if (uplinks.leaves.empty()) {
      Stream& stream = stream_of(storage);
      if (const auto index = static_cast<std::size_t>(&stream - streams_.data()); !std::exchange(stream.is_used, true))
        used_.insert(std::ranges::lower_bound(used_, index), index);
      stream.jobs.push_back({now_ + work - stream.lag, ticket, storage.weight});
      std::push_heap(stream.jobs.begin(), stream.jobs.end());
    } else {
      multi_leaf_jobs_.push_back({ticket, work, storage, uplinks});
      multi_leaf_jobs_changed_ = true;
    }
    add_load(storage.stream, storage.weight);
  }

  Seconds advance(Seconds until, std::vector<std::uint32_t>& done) override {
    if (!origin_) origin_ = sg::Engine::get_clock();
    if (std::exchange(load_changed_, false)) share_storage();
    if (std::exchange(multi_leaf_jobs_changed_, false)) share_uplinks();
    Seconds next = until;
    for (const std::size_t index : used_) next = std::min(next, streams_[index].next_end(now_));
    for (const MultiLeafJob& job : multi_leaf_jobs_) next = std::min(next, end_of(job));
    if (next == kNever) return kNever;

    for (const std::size_t index : used_) {
      Stream& stream = streams_[index];
      for (; stream.next_end(now_) <= next; stream.pop()) {
        done.push_back(stream.jobs.front().ticket);
        add_load(index, -stream.jobs.front().weight);
      }
      stream.lag = stream.jobs.empty() ? Seconds{} : stream.lag + (next - now_) * (1 - stream.rate);
    }
    if (!multi_leaf_jobs_.empty()) advance_multi_leaf_jobs(next, done);
    return now_ = next;
  }

  std::optional<Seconds> stop(std::uint32_t ticket) override {
    if (const auto job = std::ranges::find(multi_leaf_jobs_, ticket, &MultiLeafJob::ticket);
        job != multi_leaf_jobs_.end()) {
      const Seconds left = job->work;
      add_load(job->storage.stream, -job->storage.weight);
      multi_leaf_jobs_.erase(job);
      multi_leaf_jobs_changed_ = true;
      return left;
    }
    for (const std::size_t index : used_) {
      std::vector<Stream::Entry>& jobs = streams_[index].jobs;
      const auto job = std::ranges::find(jobs, ticket, &Stream::Entry::ticket);
      if (job == jobs.end()) continue;
      const Seconds left = job->mark + streams_[index].lag - now_;
      add_load(index, -job->weight);
      jobs.erase(job);
      std::make_heap(jobs.begin(), jobs.end());
      return left;
    }
    return std::nullopt;
  }

  [[nodiscard]] Seconds lost_on_uplinks() const override { return lost_on_uplinks_; }

 private:
  static constexpr double kServerSpeed = 1e9;  // stands for a resource's capacity, whatever that is
  static constexpr double kShortestJump = 1e-3;

  Stream& stream_of(StorageUse storage) { return storage.weight > 0 ? streams_[storage.stream] : streams_.back(); }
  double rate_of(const MultiLeafJob& job) { return std::min(job.uplink_rate, stream_of(job.storage).rate); }
  Seconds end_of(const MultiLeafJob& job) { return now_ + job.work / rate_of(job); }

  void add_load(std::size_t stream, std::int32_t weight) {
    if (weight == 0) return;
    weights_[stream] += weight;
    load_changed_ = true;
  }

  void advance_multi_leaf_jobs(Seconds next, std::vector<std::uint32_t>& done) {
    std::erase_if(multi_leaf_jobs_, [&](MultiLeafJob& job) {
      const bool ends = end_of(job) <= next;
      lost_on_uplinks_ += job.uplinks.gpus * (stream_of(job.storage).rate - rate_of(job)) * (next - now_);
      job.work = std::max(Seconds{}, job.work - rate_of(job) * (next - now_));
      if (!ends) return false;
      done.push_back(job.ticket);
      add_load(job.storage.stream, -job.storage.weight);
      multi_leaf_jobs_changed_ = true;
      return true;
    });
  }

  void share_storage() {
    claims_.clear();
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      if (weights_[index] > 0)
        claims_.emplace_back(weights_[index] * storage_.streams[index] / storage_.capacity, weights_[index]);
    }
    const std::vector<double>* rates = rates_for_claims();
    for (std::size_t index = 0, claim = 0; index < weights_.size(); ++index)
      streams_[index].rate = rates != nullptr && weights_[index] > 0 ? (*rates)[claim++] : 1;
  }

  void share_uplinks() {
    std::vector<std::tuple<std::uint32_t, Claim, MultiLeafJob*>> users;
    for (MultiLeafJob& job : multi_leaf_jobs_) {
      job.uplink_rate = 1;
      for (const auto& [leaf, flows] : job.uplinks.leaves)
        users.emplace_back(leaf, Claim{flows * job.uplinks.per_flow / platform_.uplinks.at(leaf), flows}, &job);
    }
    std::ranges::sort(users);
    for (std::size_t first = 0; first < users.size(); first += claims_.size()) {
      claims_.clear();
      for (std::size_t user = first; user < users.size() && std::get<0>(users[user]) == std::get<0>(users[first]);
           ++user)
        claims_.push_back(std::get<1>(users[user]));
      const std::vector<double>* rates = rates_for_claims();
      for (std::size_t claim = 0; rates != nullptr && claim < claims_.size(); ++claim) {
        double& rate = std::get<2>(users[first + claim])->uplink_rate;
        rate = std::min(rate, (*rates)[claim]);
      }
    }
  }

  /// Returns the fraction of its demand that each claim gets, or null if the resource can satisfy them all.
  const std::vector<double>* rates_for_claims() {
    constexpr std::size_t kMaxCachedSolutions = 200'000;
    double asked = 0;
    for (const Claim& claim : claims_) asked += claim.first;
    if (asked <= 1 + 1e-9) return nullptr;
    if (solved_.size() > kMaxCachedSolutions) solved_.clear();
    const auto [entry, added] = solved_.try_emplace(claims_);
    if (added) entry->second = solve();
    return &entry->second;
  }

  /// Runs one activity for each claim on one resource for a moment, and reads how far each got.
  std::vector<double> solve() {
    constexpr double kMoment = 2 * kShortestJump;
    // SimGrid has nothing to do between two of these, so its clock catches up only now.
    if (const double now = origin_.value_or(0) + now_.value(); now > sg::Engine::get_clock() + kShortestJump)
      simgrid_.run_until(now);
    std::vector<sg::ExecPtr> activities;
    for (const auto& [share, weight] : claims_) {
      const double asked = kServerSpeed * share;
      activities.push_back(sg::Exec::init()->set_flops_amount(asked)->set_bound(asked)->set_priority(weight));
      activities.back()->set_host(server_)->start();
    }
    const double began = sg::Engine::get_clock();
    simgrid_.run_until(began + kMoment);
    const double elapsed = sg::Engine::get_clock() - began;

    std::vector<double> rates;
    for (std::size_t index = 0; index < claims_.size(); ++index) {
      const double asked = kServerSpeed * claims_[index].first;
      const double rate = (asked - activities[index]->get_remaining()) / elapsed / asked;
      if (!(rate > 0)) throw std::runtime_error("the storage is too slow for these jobs to advance at all");
      rates.push_back(rate < 1 - 1e-9 ? rate : 1);
    }
    for (const auto& activity : activities) activity->cancel();
    // SimGrid reaps cancelled activities on its next run, and crashes if they have been dropped by then.
    simgrid_.run_until(sg::Engine::get_clock() + kShortestJump);
    return rates;
  }

  sg::Engine simgrid_{"rackcast"};
  Platform platform_;
  const SharedStorage& storage_;
  std::vector<FlowTier> tiers_;  // for each network, that of its GPUs and that of its nodes
  std::map<std::pair<std::size_t, RingStep>, Seconds> timed_;
  sg::Host* server_ = nullptr;
  std::vector<Stream> streams_;    // the last is for jobs that draw nothing
  std::vector<std::size_t> used_;  // the streams that have had a job, in order
  std::vector<std::int32_t> weights_;
  std::vector<MultiLeafJob> multi_leaf_jobs_;
  std::vector<Claim> claims_;  // on the resource that is being shared out
  std::map<std::vector<Claim>, std::vector<double>> solved_;
  bool load_changed_ = false;
  bool multi_leaf_jobs_changed_ = false;
  std::optional<double> origin_;  // SimGrid's clock when the replay began, after the collectives
  Seconds now_;
  Seconds lost_on_uplinks_;
};

}  // namespace

std::unique_ptr<Engine> make_simgrid_engine(const Platform& platform) {
  // SimGrid's own Ctrl-C handler, which prints its state, is in place until the constructor has replaced it.
  std::unique_ptr<Engine> engine;
  os::defer_interruptions([&] { engine = std::make_unique<SimGridEngine>(platform); });
  return engine;
}

}  // namespace rackcast
