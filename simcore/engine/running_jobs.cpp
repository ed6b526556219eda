#include "simcore/engine/running_jobs.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace rackcast {
namespace {

/// The running sum of the storage's load drifts by rounding, so it is added up again when it comes this close to full.
constexpr double kNearlyFullLoad = 1 - 1e-6;

}  // namespace

RunningJobs::RunningJobs(const Platform& platform, ResourceSolver& solver) : solver_(solver), links_(platform) {
  const SharedStorage& storage = platform.storage;
  if (!storage.streams.empty() && storage.capacity <= BytesPerSecond{})
    throw std::invalid_argument("storage needs throughput");
  for (const BytesPerSecond demand : storage.streams) streams_.push_back({demand / storage.capacity});
}

void RunningJobs::start(std::uint32_t ticket, Seconds work, StorageUse storage, const UplinkUse& uplinks) {
  JobEntry job{{}, storage.weight > 0 ? storage.stream : static_cast<std::uint32_t>(streams_.size()), ticket, storage};
  if (!uplinks.leaves.empty() || !uplinks.nodes.empty()) add_links(job, uplinks);
  add_storage_load(storage, 1);
  put_in_heap(job, work);
}

Seconds RunningJobs::next_end() {
  if (are_rates_stale_) share();
  Seconds next = at_full_speed_.empty() ? kNever : std::max(now_, at_full_speed_.front().mark);
  for (const std::uint32_t index : slowed_streams_) next = std::min(next, end_of(streams_[index]));
  for (const Contender& job : contenders_) next = std::min(next, end_of(job));
  return next;
}

Seconds RunningJobs::advance(Seconds until, std::vector<std::uint32_t>& done) {
  const Seconds next = std::min(until, next_end());
  if (next == kNever) return kNever;
  if (is_anything_slowed()) {
    advance_slowed(next, done);
    return next;
  }
  while (!at_full_speed_.empty() && at_full_speed_.front().mark <= next) {
    const JobEntry job = at_full_speed_.pop();
    done.push_back(job.ticket);
    add_stream_weight(job.storage, -1);
    remove_loads(job);
  }
  return now_ = next;
}

std::optional<Seconds> RunningJobs::stop(std::uint32_t ticket) {
  for (std::size_t index = 0; index < contenders_.size(); ++index) {
    const Contender job = contenders_[index];
    if (linked_[job.linked].entry.ticket != ticket) continue;
    remove_contender(index);
    remove_loads(linked_[job.linked].entry);
    return job.work;
  }
  std::optional<JobEntry> job = at_full_speed_.take(ticket);
  for (auto index = slowed_streams_.begin(); !job && index != slowed_streams_.end(); ++index)
    job = streams_[*index].jobs.take(ticket);
  if (!job) return std::nullopt;
  add_stream_weight(job->storage, -1);
  remove_loads(*job);
  return work_left(*job);
}

Seconds RunningJobs::end_of(const Stream& stream) const {
  if (stream.jobs.empty()) return kNever;
  const Seconds at_full_speed = std::max(now_, stream.jobs.front().mark + stream.lag);
  return stream.rate == 1 ? at_full_speed : now_ + (at_full_speed - now_) / stream.rate;
}

/// Returns the stream whose heap holds such a job, or null for the heap of the jobs at full speed.
RunningJobs::Stream* RunningJobs::own_clock_of(StorageUse storage) {
  const bool has_one = !slowed_streams_.empty() && storage.weight > 0 && streams_[storage.stream].has_own_clock;
  return has_one ? &streams_[storage.stream] : nullptr;
}

Seconds RunningJobs::work_left(const JobEntry& job) {
  const Stream* stream = own_clock_of(job.storage);
  return job.mark + (stream != nullptr ? stream->lag : Seconds{}) - now_;
}

void RunningJobs::add_links(JobEntry& job, const UplinkUse& uplinks) {
  if (spare_linked_.empty()) {
    spare_linked_.push_back(static_cast<std::uint32_t>(linked_.size()));
    linked_.emplace_back();
  }
  job.linked = spare_linked_.back();
  spare_linked_.pop_back();
  if (!uplinks.leaves.empty() && uplinks.per_flow > BytesPerSecond{})
    job.order = static_cast<std::uint32_t>(streams_.size()) + ++multi_leaf_jobs_;
  linked_[job.linked] = {job, uplinks.gpus};
  are_rates_stale_ |= links_.add(job.linked, uplinks);
}

void RunningJobs::put_in_heap(JobEntry job, Seconds work) {
  add_stream_weight(job.storage, 1);
  Stream* stream = own_clock_of(job.storage);
  job.mark = stream != nullptr ? now_ + work - stream->lag : now_ + work;
  (stream != nullptr ? stream->jobs : at_full_speed_).push(job);
}

void RunningJobs::add_storage_load(StorageUse storage, int sign) {
  if (storage.weight <= 0) return;
  const double before = storage_load_;
  storage_load_ += sign * storage.weight * streams_[storage.stream].share;
  are_rates_stale_ |= std::max(before, storage_load_) > kNearlyFullLoad;
}

void RunningJobs::add_stream_weight(StorageUse storage, std::int64_t sign) {
  if (storage.weight > 0) streams_[storage.stream].weight += sign * storage.weight;
}

void RunningJobs::remove_loads(const JobEntry& job) {
  add_storage_load(job.storage, -1);
  if (job.linked == JobEntry::kNoLinks) return;
  are_rates_stale_ |= links_.remove(job.linked);
  spare_linked_.push_back(job.linked);
}

/// Removes a contender, and gives its index to the last one.
void RunningJobs::remove_contender(std::size_t index) {
  linked_[contenders_.back().linked].contender = index;
  linked_[contenders_[index].linked].contender.reset();
  contenders_[index] = contenders_.back();
  contenders_.pop_back();
}

void RunningJobs::advance_slowed(Seconds next, std::vector<std::uint32_t>& done) {
  const Seconds elapsed = next - now_;
  ended_.clear();
  while (!at_full_speed_.empty() && at_full_speed_.front().mark <= next) ended_.push_back(at_full_speed_.pop());
  for (const std::uint32_t index : slowed_streams_) {
    Stream& stream = streams_[index];
    while (end_of(stream) <= next) ended_.push_back(stream.jobs.pop());
    stream.lag = stream.jobs.empty() ? Seconds{} : stream.lag + elapsed * (1 - stream.rate);
  }
  for (const JobEntry& job : ended_) add_stream_weight(job.storage, -1);
  for (std::size_t index = contenders_.size(); index-- > 0;) {
    Contender& job = contenders_[index];
    if (job.waits_for_fabric) lost_on_fabric_ += linked_[job.linked].gpus * (1 - job.rate) * elapsed;
    if (end_of(job) <= next) {
      ended_.push_back(linked_[job.linked].entry);
      remove_contender(index);
    } else {
      job.work = std::max(Seconds{}, job.work - job.rate * elapsed);
    }
  }
  now_ = next;
  rejoin_streams();
  std::ranges::sort(ended_, {}, [](const JobEntry& job) { return std::pair(job.order, job.ticket); });
  for (const JobEntry& job : ended_) {
    done.push_back(job.ticket);
    remove_loads(job);
  }
}

/// Returns the streams' jobs to the common heap once the storage has kept up for a while. Moving them takes time, which
/// would be spent at every event on a storage that is just about full.
void RunningJobs::rejoin_streams() {
  constexpr int kCalmEvents = 1000;
  calm_events_ = storage_load_ > kNearlyFullLoad ? 0 : calm_events_ + 1;
  if (calm_events_ < kCalmEvents) return;
  calm_events_ = 0;
  for (const std::uint32_t index : std::exchange(slowed_streams_, {})) {
    Stream& stream = streams_[index];
    while (!stream.jobs.empty()) {
      JobEntry job = stream.jobs.pop();
      job.mark += stream.lag;
      at_full_speed_.push(job);
    }
    stream = {stream.share, stream.weight};
  }
}

/// Gives every job its fair rate. Only the resources that are oversubscribed take part.
void RunningJobs::share() {
  are_rates_stale_ = false;
  update_contenders();
  rates_.reset(streams_.size() + contenders_.size());
  add_storage_claims();
  std::size_t storage_resources = 1;  // the storage and its ports come first
  for (const std::size_t link : links_.oversubscribed()) {
    rates_.add_resource();
    if (links_.is_storage_port(link)) ++storage_resources;
    for (const auto& [job, claim] : links_.users_of(link))
      rates_.add_claim(streams_.size() + linked_[job].contender.value_or(0), claim);
  }
  rates_.solve(solver_);
  for (std::uint32_t index = 0; index < streams_.size(); ++index) set_stream_rate(index, rates_.rate(index));
  for (std::size_t index = 0; index < contenders_.size(); ++index) {
    contenders_[index].rate = rates_.rate(streams_.size() + index);
    contenders_[index].waits_for_fabric = rates_.bottleneck(streams_.size() + index) >= storage_resources;
  }
}

/// Makes the contenders exactly the jobs that are on an oversubscribed link.
void RunningJobs::update_contenders() {
  is_contending_.assign(linked_.size(), false);
  for (const std::size_t link : links_.oversubscribed()) {
    for (const LinkLoads::User& user : links_.users_of(link)) {
      is_contending_[user.job] = true;
      LinkedJob& job = linked_[user.job];
      if (job.contender) continue;
      Stream* stream = own_clock_of(job.entry.storage);
      job.entry = (stream != nullptr ? stream->jobs : at_full_speed_).take(job.entry.ticket).value_or(job.entry);
      add_stream_weight(job.entry.storage, -1);
      job.contender = contenders_.size();
      contenders_.push_back({user.job, std::max(Seconds{}, work_left(job.entry))});
    }
  }
  for (std::size_t index = contenders_.size(); index-- > 0;) {
    const Contender& job = contenders_[index];
    if (is_contending_[job.linked]) continue;
    put_in_heap(linked_[job.linked].entry, job.work);
    remove_contender(index);
  }
}

void RunningJobs::add_storage_claims() {
  rates_.add_resource();
  if (storage_load_ <= kNearlyFullLoad) return;
  storage_load_ = 0;
  const auto claim = [&](std::size_t user, const Stream& stream, std::int64_t weight) {
    const double share = static_cast<double>(weight) * stream.share;
    storage_load_ += share;
    rates_.add_claim(user, {share, weight});
  };
  for (std::size_t index = 0; index < streams_.size(); ++index) claim(index, streams_[index], streams_[index].weight);
  for (std::size_t index = 0; index < contenders_.size(); ++index) {
    const StorageUse storage = linked_[contenders_[index].linked].entry.storage;
    if (storage.weight > 0) claim(streams_.size() + index, streams_[storage.stream], storage.weight);
  }
}

void RunningJobs::set_stream_rate(std::uint32_t index, double rate) {
  Stream& stream = streams_[index];
  stream.rate = rate;
  if (rate == 1 || std::exchange(stream.has_own_clock, true)) return;
  slowed_streams_.push_back(index);
  at_full_speed_.move_stream(index, stream.jobs);
}

}  // namespace rackcast
