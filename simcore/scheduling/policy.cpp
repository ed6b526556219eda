#include "simcore/scheduling/policy.hpp"

#include <algorithm>

#include "hardware_db/support/input_error.hpp"

namespace rackcast {
namespace {

class FifoPolicy : public Policy {
 public:
  explicit FifoPolicy(SchedulerState& state) : state_(state), order_(state) {}

  Seconds schedule(Events /*events*/) override {
    order_.run();
    return state_.next_drift();
  }

 private:
  SchedulerState& state_;
  StrictOrder order_;
};

}  // namespace

const std::vector<std::string>& policy_names() {
  static const std::vector<std::string> names{"fifo", "easy", "backfill", "builtin"};
  return names;
}

const std::string& name_of(PolicyKind policy) { return policy_names()[static_cast<std::size_t>(policy)]; }

PolicyKind policy_named(const std::string& name) {
  const auto found = std::ranges::find(policy_names(), name);
  if (found == policy_names().end()) throw InputError(unknown("policy", name, policy_names()));
  return static_cast<PolicyKind>(found - policy_names().begin());
}

std::unique_ptr<Policy> make_policy(SchedulerState& state, Random& random) {
  switch (state.problem().config.policy) {
    case PolicyKind::kFifo: return std::make_unique<FifoPolicy>(state);
    case PolicyKind::kEasy: return make_easy_policy(state);
    case PolicyKind::kBackfill:
    case PolicyKind::kBuiltin: break;
  }
  return make_slurm_policy(state, random);
}

bool StrictOrder::run(int depth) {
  if (state_.queue().empty()) return true;
  // Where nothing can start, all that a walk could tell is whether it reaches its depth.
  const bool cannot_run_out = depth == INT32_MAX || (!state_.has_caps() && std::ssize(state_.queue().lanes()) <= depth);
  if (cannot_run_out && !state_.any_fits_now()) return true;
  open_ = all_;
  for (QueueWalk& walk = state_.walk(); !walk.done();) {
    if (depth-- == 0) return false;
    if (state_.skip_if_capped(walk)) continue;
    const JobIndex job = walk.job();
    const Shape& shape = state_.problem().shape_of(job);
    if (std::ranges::any_of(shape.ways, [&](const Request& way) { return state_.try_start(job, way, open_); })) {
      walk.next();
      continue;
    }
    open_.remove(state_.problem().pools[shape.blocks]);
    if (open_.empty()) break;
    walk.skip_lane();
  }
  return true;
}

}  // namespace rackcast
