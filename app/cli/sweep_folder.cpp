#include "app/cli/sweep_folder.hpp"

#include <fmt/format.h>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPlan = "sweep-plan.json";
constexpr const char* kCatalog = "sweep-catalog.json";
constexpr const char* kAxes = "sweep-axes.txt";
constexpr const char* kInputs = "sweep-inputs.txt";  // written last

/// What must be the same for parts to belong together, beside the plan and the axes.
std::string inputs_of(const Plan& plan) {
  std::string text = fmt::format("rackcast {}\n", version());
  std::error_code shows_as_a_change;
  for (const fs::path& file : plan.workload.traces)
    text += fmt::format("{} {}\n", fs::file_size(file, shows_as_a_change),
                        fs::last_write_time(file, shows_as_a_change).time_since_epoch().count());
  return text;
}

std::vector<std::string> axes_in(const fs::path& folder) {
  const std::string text = read_file(folder / kAxes);
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace

void SweepFolder::prepare(const fs::path& folder, Plan plan, const std::vector<std::string>& axes,
                          const Catalog& base) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw InputError(folder.string(), "cannot be made a folder (" + error.message() + "). Give --work-dir another.");
  const bool resumes = fs::exists(folder / kInputs);
  if (resumes)
    plan.as_of =
        load_plan(folder / kPlan, Catalog::with(load_entries(folder / kCatalog))).as_of;  // the day that it began
  for (const auto& [name, text] : {std::pair{kPlan, to_json_text(plan, {})},
                                   {kCatalog, entries_text(base.entries)},
                                   {kAxes, fmt::to_string(fmt::join(axes, "\n"))},
                                   {kInputs, inputs_of(plan)}}) {
    if (!resumes) {
      write_file(folder / name, text);
    } else if (read_file(folder / name) != text) {
      throw InputError(folder.string(),
                       "holds a sweep of another plan, trace or values. Give --work-dir a new folder.");
    }
  }
}

SweepFolder::SweepFolder(fs::path folder)
    : folder_(std::move(folder)),
      base_(Catalog::with(load_entries(folder_ / kCatalog))),
      sweep_(load_plan(folder_ / kPlan, base_), axes_in(folder_), base_) {}

std::size_t SweepFolder::points_in_a_part() const {
  constexpr std::size_t kMostParts = 1000;  // Slurm's default limit on an array is 1,001
  return (sweep_.points() - 1) / kMostParts + 1;
}

std::size_t SweepFolder::parts() const { return (sweep_.points() - 1) / points_in_a_part() + 1; }

fs::path SweepFolder::file_of(std::size_t part) const { return folder_ / fmt::format("sweep-part-{}.json", part); }

std::vector<std::size_t> SweepFolder::missing_parts() const {
  std::vector<std::size_t> missing;
  for (std::size_t part = 0; part < parts(); ++part) {
    if (!fs::exists(file_of(part))) missing.push_back(part);
  }
  return missing;
}

void SweepFolder::run_part(std::size_t part, Simulator& simulator) {
  if (part >= parts())
    throw InputError(folder_.string(), fmt::format("this sweep has parts 0 to {}. Name one of them.", parts() - 1));
  write_file(file_of(part),
             to_json_text(sweep_.run(part * points_in_a_part(), (part + 1) * points_in_a_part(), simulator)));
}

void SweepFolder::run_here(Simulator& simulator, const Progress& progress) {
  (void)sweep_.run(0, 0, simulator);  // reads the trace once for all
  std::vector<ParallelTask> tasks;
  for (const std::size_t part : missing_parts()) {
    tasks.emplace_back([this, part](Simulator& inner) {
      run_part(part, inner);
      return std::string();
    });
  }
  for (const TaskResult& result : simulator.run_parallel(tasks, progress)) {
    if (result.error)
      throw std::runtime_error(*result.error + " The parts that are done are kept, so run the same command again.");
  }
}

SweepTable SweepFolder::merged() const {
  SweepTable all;
  for (std::size_t part = 0; part < parts(); ++part) {
    try {
      auto table = from_json_text<SweepTable>(read_file(file_of(part)));
      all.columns = table.columns;
      std::ranges::move(table.rows, std::back_inserter(all.rows));
    } catch (const std::exception&) {
      throw InputError(file_of(part).string(), "is damaged. Delete it, and run the same command again.");
    }
  }
  return all;
}

}  // namespace rackcast::cli
