#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "simcore/estimating/estimate_case.hpp"

namespace rackcast {

/// A published figure, and how to predict it.
struct Measurement {
  std::string source;
  double measured = 0;
  std::function<double(const Constants&)> predict;
  double importance = 1;  ///< in the fit
};

/// Measurements of one kind. Constants name the one that they are fitted on.
struct Series {
  std::string name, unit;
  std::vector<Measurement> measurements;
  std::map<std::string, std::size_t> left_out;  ///< rows, by reason
};

/// How fast one GPU ran a benchmark. Only speeds of one `series` compare.
struct GpuSpeed {
  std::string benchmark, series;
  const Gpu* gpu = nullptr;
  double speed = 0;
};

/// The tables of measurements: the built-in ones, or those of the same names in a folder. Throws InputError.
class MeasurementTables {
 public:
  MeasurementTables(std::optional<std::filesystem::path> folder, const Catalog& catalog);

  /// In the order in which to fit them, since each builds on those before.
  [[nodiscard]] std::vector<Series> series() const;
  /// Of single GPUs that the catalogue has, in mixed precision where there is a choice.
  [[nodiscard]] std::vector<GpuSpeed> applications() const;

 private:
  /// With the catalogue's names for the GPUs.
  [[nodiscard]] std::vector<Fields> rows_of(const std::string& name) const;
  [[nodiscard]] Series collectives() const;
  [[nodiscard]] Series training() const;
  [[nodiscard]] Series training_memory() const;
  [[nodiscard]] Series inference(bool first_token) const;

  std::optional<std::filesystem::path> folder_;
  const Catalog& catalog_;
  std::map<std::string, std::string> gpu_names_;
};

}  // namespace rackcast
