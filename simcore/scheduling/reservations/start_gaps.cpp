#include "simcore/scheduling/reservations/start_gaps.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace rackcast {

StartGaps::StartGaps(SchedulerState& state, ReservationPlanner& planner) : state_(state), planner_(planner) {
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::int64_t>, std::size_t> numbers;
  for (std::uint32_t index = 0; index < state.queue().group_count(); ++index) {
    const JobQueue::Group& group = state.queue().group(index);
    for (const Request& option : group.shape->ways) {
      const auto [entry, added] = numbers.try_emplace({group.view, option.piece, option.pieces}, gaps_.size());
      if (added) gaps_.push_back({group.view, &option});
      options_.push_back({entry->second, state.stretch(option)});
    }
    first_option_.push_back(options_.size());
  }
}

void StartGaps::measure(Gap& gap) {
  const auto end_in = [&](std::uint32_t view) {
    return planner_.map().free_until(state_.nodes(view).room_for(*gap.request), gap.request->pieces);
  };
  gap.end = gap.view == 0 ? end_in(0) : std::max(end_in(0), end_in(gap.view));
  gap.version = version_;
}

bool StartGaps::any_may_start() {
  const JobQueue& queue = state_.queue();
  for (; hopeful_group_ < queue.groups().size(); ++hopeful_group_, hopeful_lane_ = 0) {
    const std::uint32_t index = queue.groups()[hopeful_group_];
    if (!fits(index, Seconds{})) continue;
    const JobQueue::Group& group = queue.group(index);
    for (; hopeful_lane_ < group.lanes.size(); ++hopeful_lane_) {
      const std::uint32_t lane = group.lanes[hopeful_lane_];
      const Seconds limit = queue.shortest_in(lane);
      for (std::size_t way = 0; const Request& option : group.shape->ways) {
        if (fits(index, way++, limit) &&
            (!state_.has_caps() || limit <= state_.longest_allowed(queue.head_of(lane), option)))
          return true;
      }
    }
  }
  return false;
}

}  // namespace rackcast
