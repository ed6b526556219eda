#pragma once

#include "simcore/compat/sweep.hpp"

namespace rackcast::cli {

/// A sweep on disk: all that it needs, and a file for each part that is done. Any machine that sees the folder and the
/// plan's files can run a part.
class SweepFolder {
 public:
  /// Makes the folder, or takes up the same sweep where it was left. Throws InputError where it holds another.
  static void prepare(const std::filesystem::path& folder, Plan plan, const std::vector<std::string>& axes,
                      const Catalog& base);

  explicit SweepFolder(std::filesystem::path folder);
  SweepFolder(const SweepFolder&) = delete;
  SweepFolder& operator=(const SweepFolder&) = delete;
  ~SweepFolder() = default;

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  [[nodiscard]] std::size_t parts() const;
  [[nodiscard]] std::vector<std::size_t> missing_parts() const;
  void run_part(std::size_t part, Simulator& simulator);
  /// All that are missing, side by side.
  void run_here(Simulator& simulator, const Progress& progress);
  [[nodiscard]] SweepTable merged() const;

 private:
  [[nodiscard]] std::size_t points_in_a_part() const;
  [[nodiscard]] std::filesystem::path file_of(std::size_t part) const;

  std::filesystem::path folder_;
  Catalog base_;
  Sweep sweep_;
};

}  // namespace rackcast::cli
