#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hardware_db/catalog/catalog.hpp"

namespace rackcast {

struct Effort {
  double flops = 0, bytes = 0;
};

/// One timing. Tests are named as the probe names them; other tools add "rdma".
struct Reading {
  std::string test, variant;
  std::optional<int> gpu, peer;
  double size = 0;  ///< a matrix's order, a block's width, or bytes
  Effort effort;
  double seconds = 0;
  std::vector<Effort> kernels;
  int ranks = 1;             ///< of an all-reduce
  std::optional<int> nodes;  ///< likewise, where the file says
  std::string caveat;        ///< why it cannot stand for what jobs get; empty where it can

  /// Operations or else bytes.
  [[nodiscard]] double amount() const { return effort.flops > 0 ? effort.flops : effort.bytes; }
  [[nodiscard]] double rate() const { return amount() / seconds; }
  /// What NCCL calls bus bandwidth, over the buffer's size a second.
  [[nodiscard]] double bus_factor() const { return 2.0 * (ranks - 1) / ranks; }
};

/// A test that gave no timing.
struct Gap {
  std::string test, variant, reason;
  std::optional<int> gpu;
  bool failed = false;  ///< it ran and went wrong

  [[nodiscard]] std::string title() const;
};

struct GpuReading {
  int index = 0;
  std::string name;
  std::optional<double> memory_gib, pcie_gen, pcie_width, power_limit_w, default_power_limit_w;
  std::optional<double> idle_w, loaded_w;
  std::optional<std::vector<std::string>> throttling;  ///< under load, in the probe's words
  std::optional<double> uncorrected_errors;
  std::string caveat;  ///< why its timings cannot stand for the model's; empty where they can

  /// Its stock power limit holds back every healthy GPU. This is any other cause, or empty.
  [[nodiscard]] std::string impairment() const;
};

/// What one file says of a machine.
struct Readings {
  std::string file;  ///< its name, without the folder
  std::string tool, date;
  std::optional<double> threads, host_memory_gib;
  bool lists_every_gpu = false;
  bool on_one_nvme = false;                         ///< its storage tests ran on a bare drive
  std::optional<std::pair<int, int>> nvlink_pairs;  ///< joined by NVLink, and all there are
  std::vector<GpuReading> gpus;
  std::vector<Reading> readings;
  std::vector<Gap> gaps;
  std::vector<std::string> notes;
};

/// The output of rackcast-probe, nccl-tests, perftest, fio or nvidia-smi, known by its content. Throws InputError.
[[nodiscard]] Readings parse_readings(const std::string& text, const std::string& file);
[[nodiscard]] bool is_measurement(std::string_view text);
/// A file that is named twice counts once.
[[nodiscard]] std::vector<Readings> load_readings(const std::vector<std::filesystem::path>& files);

/// The catalogue's model for the name that a driver gives. Null where there is none with that name and memory.
[[nodiscard]] const Gpu* identify_gpu(const GpuReading& gpu, const Catalog& catalog);
/// Whether the driver's name rules this model out. An unknown name rules nothing out, nor does any a model of the
/// user's.
[[nodiscard]] bool is_another_model(const GpuReading& gpu, const Gpu& model, const Catalog& catalog);
/// The model that is named, or else the first that the files identify. Throws InputError for an unknown name.
[[nodiscard]] const Gpu* model_of(const std::vector<Readings>& files, const std::optional<std::string>& named,
                                  const Catalog& catalog);

/// What physics allows a reading on this model, as its rate counts it. Absent where the catalogue cannot say.
[[nodiscard]] std::optional<double> peak_rate(const Reading& reading, const Gpu& gpu);
/// Clocks and datasheets are rounded, so a rate is above its peak only beyond this factor.
inline constexpr double kPeakTolerance = 1.02;

}  // namespace rackcast
