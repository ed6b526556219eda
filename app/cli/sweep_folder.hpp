#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "simcore/compat/sweep.hpp"

namespace rackcast::cli {

/// The work folder of a sweep. It holds the plan, the personal catalogue, the axes, a hash of each input file, and a
/// result file for each finished part. Any machine that sees the folder and the input files can run a part.
class SweepFolder {
 public:
  /// Starts a sweep in an existing folder, or checks that the folder already holds this same sweep. A plan with no date
  /// keeps the date on which the sweep started. Throws InputError if anything that affects the results has changed.
  static void prepare(const std::filesystem::path& folder, Plan plan, const std::vector<std::string>& axes,
                      const std::vector<std::filesystem::path>& inputs, const Catalog& base);

  /// Lists the files that `prepare` writes.
  [[nodiscard]] static std::vector<std::filesystem::path> setup_files(const std::filesystem::path& folder);
  /// Lists the files in which a sweep may save its finished parts.
  [[nodiscard]] static std::vector<std::filesystem::path> part_files(const std::filesystem::path& folder);

  /// Opens a folder that `prepare` has set up. Throws InputError.
  explicit SweepFolder(std::filesystem::path folder);
  SweepFolder(const SweepFolder&) = delete;
  SweepFolder& operator=(const SweepFolder&) = delete;
  ~SweepFolder() = default;

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  [[nodiscard]] std::size_t parts() const;
  [[nodiscard]] std::vector<std::size_t> missing_parts() const;
  /// Runs one part and saves its rows. Throws InputError, and saves nothing, if an input file has changed.
  void run_part(std::size_t part, Simulator& simulator);
  /// Runs all missing parts in parallel on this machine.
  void run_locally(Simulator& simulator, const Progress& progress);
  /// Returns the rows of all parts, in order. Throws InputError if a part's file is damaged.
  [[nodiscard]] SweepTable merged() const;

 private:
  [[nodiscard]] std::size_t points_per_part() const;
  [[nodiscard]] std::filesystem::path file_of(std::size_t part) const;

  std::filesystem::path folder_;
  Catalog base_;
  Sweep sweep_;
};

}  // namespace rackcast::cli
