#include "workloads/synthesis/resample.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/input_error.hpp"
#include "workloads/synthesis/generator.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast {
namespace {

/// What one user submitted in one week.
struct Block {
  Label user = 0;
  std::vector<std::size_t> jobs;
  double share = 0;  ///< of the trace's work
};

std::vector<Block> blocks_of(const Trace& trace) {
  const bool in_gpus = trace.is_gpu_work();
  const auto work = [&](const Job& job) {
    return std::max(size_of(job, in_gpus), 1e-6) * (job.runtime.value() + 1e-6);
  };
  double total = 0;
  for (const Job& job : trace.jobs) total += work(job);
  std::map<std::pair<std::size_t, int>, Block> by_user_and_week;
  for (std::size_t index = 0; index < trace.jobs.size(); ++index) {
    const Job& job = trace.jobs[index];
    // A job with no user is its own block.
    const std::size_t owner = job.user != 0 ? job.user : trace.labels.size() + index;
    Block& block = by_user_and_week[{owner, static_cast<int>((job.submit - trace.jobs.front().submit) / kWeek)}];
    block.user = job.user;
    block.jobs.push_back(index);
    block.share += work(job) / total;
  }
  std::vector<Block> blocks;
  blocks.reserve(by_user_and_week.size());
  for (auto& [key, block] : by_user_and_week) blocks.push_back(std::move(block));
  return blocks;
}

/// Draws blocks in random order until they make up `share` of the work, skipping any that would overshoot it by more
/// than half a percentage point.
std::vector<Block> draw(std::vector<Block> blocks, double share, Random& random) {
  if (share >= 1) return blocks;
  random.shuffle(blocks);
  std::vector<Block> drawn;
  for (Block& block : blocks) {
    if (block.share > share + 0.005) continue;
    share -= block.share;
    drawn.push_back(std::move(block));
    if (share <= 0) break;
  }
  return drawn;
}

void add_copies(Trace& trace, const std::vector<Block>& blocks, int copy, Seconds first, Seconds last, Random& random) {
  const double weeks = std::floor((last - first) / kWeek) + 1;
  std::map<Label, double> shifts;
  std::vector<std::uint32_t> copy_of(trace.dependencies.empty() ? 0 : trace.jobs.size(), kNoJob);
  std::uint32_t last_array = std::ranges::max_element(trace.jobs, {}, &Job::array)->array;
  std::map<std::uint32_t, std::uint32_t> arrays;
  for (const Block& block : blocks) {
    const auto [shift, added] = shifts.try_emplace(block.user);
    if (added || block.user == 0) shift->second = std::floor(random.uniform() * weeks);
    const Label user = block.user == 0 ? 0 : trace.labels.intern(fmt::format("{}~{}", trace.labels[block.user], copy));
    for (const std::size_t index : block.jobs) {
      Job job = trace.jobs[index];
      // The last week is partial, so a job's weekday and hour occur either `weeks` or `weeks` - 1 times.
      const double week = std::floor((job.submit - first) / kWeek);
      const double occurrences = week + std::floor((last - job.submit) / kWeek) + 1;
      const Seconds moved = (std::fmod(week + shift->second, occurrences) - week) * kWeek;
      job.submit += moved;
      job.eligible += moved;
      job.wait.reset();
      job.user = user;
      job.id += fmt::format("~{}", copy);
      if (job.array != 0) {
        const auto [array, is_new] = arrays.try_emplace(job.array, last_array + 1);
        last_array += is_new ? 1 : 0;
        job.array = array->second;
      }
      if (!copy_of.empty()) copy_of[index] = static_cast<std::uint32_t>(trace.jobs.size());
      trace.jobs.push_back(std::move(job));
    }
  }
  // Shifting can move a predecessor from the start of the trace to its end, or away from a job of another user.
  for (const Dependency& copied : renumbered(trace.dependencies, copy_of)) {
    const Job& job = trace.jobs[copied.job];
    const Job& predecessor = trace.jobs[copied.predecessor];
    if (predecessor.submit <= job.submit && predecessor.user == job.user) trace.dependencies.push_back(copied);
  }
}

}  // namespace

void redraw(Trace& trace, std::uint64_t seed) {
  if (trace.jobs.empty()) return;
  Random random(seed);
  const std::vector<Block> blocks = blocks_of(trace);
  const std::size_t before = trace.jobs.size();
  std::vector<std::size_t> drawable;
  std::vector<int> times(blocks.size());
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    const bool holds_an_end = blocks[block].jobs.front() == 0 || blocks[block].jobs.back() == before - 1;
    holds_an_end ? void(times[block] = 1) : drawable.push_back(block);
  }
  for (std::size_t left = drawable.size(); left > 0; --left) ++times[drawable[random.below(drawable.size())]];
  const Seconds first = trace.jobs.front().submit;
  const Seconds last = trace.jobs.back().submit;
  for (int copy = 2; copy <= std::ranges::max(times); ++copy) {
    std::vector<Block> again;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      if (times[block] >= copy) again.push_back(blocks[block]);
    }
    add_copies(trace, again, copy, first, last, random);
  }
  trace.rows += trace.jobs.size() - before;
  std::vector<bool> dropped(trace.jobs.size());
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    for (const std::size_t index : blocks[block].jobs) dropped[index] = times[block] == 0;
  }
  const Job* base = trace.jobs.data();
  trace.skip_jobs("not drawn", [&](const Job& job) { return dropped[static_cast<std::size_t>(&job - base)]; });
  trace.sort_by_submit();
}

void resample(Trace& trace, double factor, int seed) {
  if (factor == 1 || trace.jobs.empty()) return;
  if (factor * static_cast<double>(trace.jobs.size()) > kMostGeneratedJobs) {
    throw InputError(trace.name,
                     fmt::format("{} times the demand is over 20 million jobs. Use a smaller factor.", factor));
  }
  Random random(static_cast<std::uint64_t>(seed));
  const std::vector<Block> blocks = blocks_of(trace);
  const std::size_t before = trace.jobs.size();
  double reached = factor < 1 ? 0 : 1;
  if (factor < 1) {
    std::vector<bool> kept(before);
    for (const Block& block : draw(blocks, factor, random)) {
      for (const std::size_t index : block.jobs) kept[index] = true;
      reached += block.share;
    }
    if (reached == 0) throw InputError(trace.name, "no job is left at that demand. Use a larger factor.");
    const Job* base = trace.jobs.data();
    trace.skip_jobs("left out to lower demand",
                    [&](const Job& job) { return !kept[static_cast<std::size_t>(&job - base)]; });
  } else {
    const Seconds first = trace.jobs.front().submit;
    const Seconds last = trace.jobs.back().submit;
    for (int copy = 1; copy < factor; ++copy) {
      const std::vector<Block> drawn = draw(blocks, factor - copy, random);
      for (const Block& block : drawn) reached += block.share;
      add_copies(trace, drawn, copy + 1, first, last, random);
    }
    trace.rows += trace.jobs.size() - before;
    trace.sort_by_submit();
  }
  if (std::abs(reached / factor - 1) > 0.02) {
    trace.warnings.push_back(
        fmt::format("Demand was scaled by {:.2f}, not {}, because the trace has too few users and weeks to draw from.",
                    reached, factor));
  }
}

}  // namespace rackcast
