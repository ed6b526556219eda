#include "app/cli/sweep_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/hash.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/plan/saving.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPlanFile = "sweep-plan.json";
constexpr const char* kCatalogFile = "sweep-catalog.json";
constexpr const char* kAxesFile = "sweep-axes.txt";
constexpr const char* kInputsFile = "sweep-inputs.txt";  // written last, so it marks a complete setup
constexpr std::size_t kMaxParts = 1000;                  // Slurm's default MaxArraySize is 1,001

fs::path part_file(const fs::path& folder, std::size_t part) {
  return folder / fmt::format("sweep-part-{}.json", part);
}

/// Returns the hash of a file's content, or "none" if there is no file to read.
std::string input_hash(const fs::path& file) {
  std::error_code absent;
  if (fs::is_fifo(file, absent))
    throw InputError(file.string(), "--work-dir cannot tell whether a pipe's content has changed. Save it as a file.");
  return fs::is_regular_file(file, absent) && !os::read_error(file) ? hash_file(file) : "none";
}

/// Returns the text of `kInputsFile`: a header line, and then the hash and the quoted path of each input file.
std::string input_manifest(const std::vector<fs::path>& inputs, bool plan_has_date) {
  std::ostringstream text;
  text << "rackcast " << version() << (plan_has_date ? ", dated by the plan" : ", dated by its first run") << '\n';
  for (const fs::path& file : inputs)
    text << input_hash(file) << ' ' << std::quoted(fs::absolute(file).string()) << '\n';
  return text.str();
}

/// Throws InputError if an input file no longer has the content that it had when the sweep started.
void require_unchanged_inputs(const fs::path& folder) {
  std::istringstream manifest(std::string(split_once(read_file(folder / kInputsFile), '\n').second));
  for (std::string hash, file; manifest >> hash >> std::quoted(file);) {
    if (input_hash(file) == hash) continue;
    throw InputError(folder.string(), fmt::format("holds a sweep of another plan, since {} has changed. Restore that "
                                                  "file, or give --work-dir a new folder.",
                                                  file));
  }
}

std::vector<std::string> saved_axes(const fs::path& folder) {
  const std::string text = read_file(folder / kAxesFile);
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

struct SetupFile {
  const char* name;
  const char* subject;  ///< what the file records, for an error message
  std::string text;
};

void start_sweep(const fs::path& folder, const std::vector<SetupFile>& setup) {
  // Parts that are left over from an earlier sweep must not pass for parts of this one.
  for (std::size_t part = 0; part < kMaxParts; ++part) fs::remove(part_file(folder, part));
  for (const SetupFile& file : setup) write_file(folder / file.name, file.text);
}

void require_same_sweep(const fs::path& folder, const std::vector<SetupFile>& setup) {
  for (const SetupFile& file : setup) {
    const std::string saved = read_file(folder / file.name);
    if (saved == file.text) continue;
    // Name the changed input if possible. Another version's manifest may have another format.
    if (std::string_view(file.name) == kInputsFile && saved.starts_with(split_once(file.text, '\n').first))
      require_unchanged_inputs(folder);
    throw InputError(
        folder.string(),
        fmt::format("holds a sweep of another plan, since {} changed. Give --work-dir a new folder.", file.subject));
  }
}

}  // namespace

void SweepFolder::prepare(const fs::path& folder, Plan plan, const std::vector<std::string>& axes,
                          const std::vector<fs::path>& inputs, const Catalog& base) {
  const std::string manifest = input_manifest(inputs, plan.as_of.has_value());
  with_file_lock(folder / kInputsFile, [&] {
    const bool resumes = fs::exists(folder / kInputsFile);
    if (!plan.as_of)
      plan.as_of =
          resumes ? load_plan(folder / kPlanFile, Catalog::with(load_entries(folder / kCatalogFile))).as_of : today();
    const std::vector<SetupFile> setup{{kPlanFile, "the plan or a flag has", to_json_text(plan, {})},
                                       {kCatalogFile, "your personal catalogue has", entries_text(base.entries)},
                                       {kAxesFile, "the values of --set have", fmt::to_string(fmt::join(axes, "\n"))},
                                       {kInputsFile, "its input files, its date or Rackcast's version have", manifest}};
    resumes ? require_same_sweep(folder, setup) : start_sweep(folder, setup);
  });
}

std::vector<fs::path> SweepFolder::setup_files(const fs::path& folder) {
  return {folder / kPlanFile, folder / kCatalogFile, folder / kAxesFile, folder / kInputsFile};
}

std::vector<fs::path> SweepFolder::part_files(const fs::path& folder) {
  std::vector<fs::path> files(kMaxParts);
  for (std::size_t part = 0; part < kMaxParts; ++part) files[part] = part_file(folder, part);
  return files;
}

SweepFolder::SweepFolder(fs::path folder)
    : folder_(std::move(folder)),
      base_(Catalog::with(load_entries(folder_ / kCatalogFile))),
      sweep_(load_plan(folder_ / kPlanFile, base_), saved_axes(folder_), base_) {}

std::size_t SweepFolder::points_per_part() const { return (sweep_.points() - 1) / kMaxParts + 1; }

std::size_t SweepFolder::parts() const { return (sweep_.points() - 1) / points_per_part() + 1; }

fs::path SweepFolder::file_of(std::size_t part) const { return part_file(folder_, part); }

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
  const SweepTable table =
      sweep_.tabulate(part * points_per_part(), (part + 1) * points_per_part(), headline_sweep_format(), simulator);
  require_unchanged_inputs(folder_);  // a file may have been edited while this part was queued or running
  write_file(file_of(part), to_json_text(table));
}

void SweepFolder::run_locally(Simulator& simulator, const Progress& progress) {
  (void)sweep_.run(0, 0, simulator);  // reads the trace once, before the workers are forked
  std::vector<ParallelTask> tasks;
  for (const std::size_t part : missing_parts()) {
    tasks.emplace_back([this, part](Simulator& inner) {
      run_part(part, inner);
      return std::string();
    });
  }
  for (const TaskResult& result : simulator.run_parallel(tasks, progress)) {
    if (result.error)
      throw std::runtime_error(*result.error + " Finished parts are kept, and the same command resumes the sweep.");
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
      throw InputError(file_of(part).string(), "this file is damaged. Delete it, and run the same command again.");
    }
  }
  return all;
}

}  // namespace rackcast::cli
