// Capacity is a fluid bound: the most work of the demand's own mix that the nodes can do if no gap is left unused.
#include <algorithm>
#include <array>
#include <cmath>

#include "simcore/planning/simulation/candidate_simulation.hpp"
#include "simcore/planning/simulation/storage_load.hpp"

namespace rackcast {
namespace {

/// Amounts that each limit how many jobs run at once: GPUs, cores, memory, and then GPUs as `packed` counts them, on a
/// node with k = 1, 2, 3 and in the pool with k = 1, 2, 3.
using Footprint = std::array<double, 9>;
constexpr std::size_t kPackingOrders = 3;

/// Returns the room that an item of `size` takes from a bin of size `bin`, including what it leaves unusable. For any
/// k, the results for the items that fit one bin add up to no more than the bin. This is the dual feasible function of
/// Fekete and Schepers, "New classes of fast lower bounds for bin packing problems" (2001).
double packed(double size, double bin, std::size_t k) {
  const double parts = static_cast<double>(k + 1) * size / bin;
  const double whole = std::floor(parts + 1e-9);
  return parts - whole < 1e-9 ? size : bin * whole / static_cast<double>(k);
}

Footprint footprint_of(const Request& way, const Piece& piece, double node_gpus, double pool_gpus) {
  Footprint footprint{way.total.gpus(), way.total.cores(), static_cast<double>(way.total.memory_mib)};
  if (way.total.gpu == 0) return footprint;
  const auto full = static_cast<double>(way.pieces - way.short_pieces);
  const auto fewer = static_cast<double>(way.short_pieces);
  const double gpus = piece.size.gpus();
  for (std::size_t k = 1; k <= kPackingOrders; ++k) {
    footprint[2 + k] = full * packed(gpus, node_gpus, k) + (fewer > 0 ? fewer * packed(gpus - 1, node_gpus, k) : 0);
    footprint[2 + kPackingOrders + k] = packed(way.total.gpus(), pool_gpus, k);
  }
  return footprint;
}

/// The jobs that can use the same nodes.
struct SharedWork {
  struct OnType {
    Footprint seconds{};  ///< how long each limit would keep the nodes of one type busy with all this work
    double bytes = 0;     ///< of storage traffic
    bool is_usable = false;
  };
  std::uint32_t reach = 0;
  std::vector<OnType> on;  ///< by node type
  double effort = 1;       ///< the weight with which nodes choose this work over other work
  double rate = 0;         ///< the share of it that is done per second
  double bytes_per_second = 0;
};

class CapacityModel {
 public:
  CapacityModel(const Trial& trial, const Problem& problem)
      : problem_(problem), layout_(trial.cluster), storage_(shared_storage_of(trial, layout_)) {
    for (const NodeType& type : layout_.types()) rooms_.push_back(room_of(type, problem));
    for (const NodeSet& pool : problem.pools) {
      Members& members = members_.emplace_back();
      for (const NodeType& type : layout_.types()) {
        if (!pool.has(type.first)) continue;
        members.types.push_back(layout_.index_of(type));
        members.gpus += rooms_[layout_.index_of(type)].gpus();
      }
    }
  }

  /// Adds jobs that can run. Those that have CPU-only nodes to go to take nothing from the capacity of the GPUs.
  void add(const Shape& shape, Seconds runtime) {
    if (!layout_.types()[members_[shape.blocks].types.back()].has_gpus()) return;
    auto work = std::ranges::find(work_, shape.blocks, &SharedWork::reach);
    if (work == work_.end()) work = work_.insert(work, {shape.blocks, std::vector<SharedWork::OnType>(rooms_.size())});
    is_counted_.assign(rooms_.size(), false);
    for (const Request& way : shape.ways) {
      const Piece& piece = problem_.pieces[way.piece];
      const auto& [types, gpus] = members_[piece.pool];
      const Footprint footprint =
          footprint_of(way, piece, layout_.types()[types.front()].group->spec.gpus_per_node, gpus);
      const double seconds = runtime.value() * way.time_scale;
      for (const std::size_t type : types) {
        if (is_counted_[type]) continue;
        is_counted_[type] = true;
        add_to(work->on[type], footprint, rooms_[type], seconds);
        work->on[type].bytes += storage_demand(way, storage_).value() * seconds;
      }
    }
  }

  /// Returns the share of all the work that can be done per second. Nodes turn to whichever work is furthest behind, as
  /// they do when its queue grows, until the slowest work can go no faster.
  double best_rate() {
    constexpr int kMostRounds = 300;
    std::erase_if(work_,
                  [](const SharedWork& work) { return std::ranges::none_of(work.on, &SharedWork::OnType::is_usable); });
    if (work_.empty()) return 0;
    double best = 0;
    for (int round = 0; round < kMostRounds; ++round) {
      divide_nodes();
      const double slowest = std::ranges::min_element(work_, {}, &SharedWork::rate)->rate;
      double bytes = 0;
      double most_effort = 0;
      double surplus = 0;
      for (SharedWork& work : work_) {
        bytes += work.bytes_per_second / work.rate;
        surplus = std::max(surplus, work.effort * (1 - slowest / work.rate));
        most_effort = std::max(most_effort, work.effort *= slowest / work.rate);
      }
      for (SharedWork& work : work_) work.effort = std::max(1e-30, work.effort / most_effort);
      best = std::max(best, std::min(slowest * problem_.config.availability,
                                     bytes > 0 ? storage_.capacity.value() / bytes : kNever.value()));
      if (surplus < 1e-9) break;
    }
    return best;
  }

 private:
  struct Members {
    std::vector<std::size_t> types;
    double gpus = 0;
  };

  static void add_to(SharedWork::OnType& on, const Footprint& footprint, const Resources& room, double seconds) {
    for (std::size_t limit = 0; limit < footprint.size(); ++limit) {
      const double all = limit == 1 ? room.cores() : limit == 2 ? static_cast<double>(room.memory_mib) : room.gpus();
      if (footprint[limit] * seconds <= 0) continue;
      on.seconds[limit] += footprint[limit] * seconds / all;
      on.is_usable = true;
    }
  }

  /// Lets each type of node do all the work that it can run, in proportion to the efforts.
  void divide_nodes() {
    for (SharedWork& work : work_) work.rate = work.bytes_per_second = 0;
    for (std::size_t type = 0; type < rooms_.size(); ++type) {
      Footprint seconds{};
      for (const SharedWork& work : work_) {
        for (std::size_t limit = 0; limit < seconds.size(); ++limit)
          seconds[limit] += work.effort * work.on[type].seconds[limit];
      }
      const double longest = std::ranges::max(seconds);
      for (SharedWork& work : work_) {
        if (!work.on[type].is_usable) continue;
        work.rate += work.effort / longest;
        work.bytes_per_second += work.on[type].bytes * work.effort / longest;
      }
    }
  }

  const Problem& problem_;
  NodeLayout layout_;
  SharedStorage storage_;
  std::vector<Resources> rooms_;  // by node type
  std::vector<Members> members_;  // by pool of the problem
  std::vector<SharedWork> work_;
  std::vector<bool> is_counted_;
};

}  // namespace

double capacity_in_recorded_gpu_hours(const Trial& trial, const Problem& problem) {
  const Demand& demand = trial.demand;
  CapacityModel model(trial, problem);
  double all = 0;
  double runnable = 0;
  for (std::size_t index = 0; index < problem.shapes.size(); ++index) {
    const JobKind& kind = demand.kinds[index];
    const double hours = kind.gpus * kind.reference_factor * (kind.runtime / kHour);
    all += hours;
    if (problem.shapes[index].ways.empty()) continue;
    runnable += hours;
    model.add(problem.shapes[index], kind.runtime);
  }
  if (runnable == 0) return 0;
  const double when_full = runnable * model.best_rate() * kYear.value();
  // Room for more of the jobs that can run is no use to the others, so it counts only in proportion to their share.
  return std::clamp(runnable * (kYear / demand.span), when_full * std::min(1.0, runnable / all), when_full);
}

}  // namespace rackcast
