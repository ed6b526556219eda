#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/flags.hpp"

namespace rackcast::cli {

/// The benchmark output that `calibrate` and `accept` read.
struct MeasurementOptions {
  std::vector<std::filesystem::path> files;
  std::optional<std::string> gpu;

  void add_flags(CLI::App& command) {
    add_value(command, "FILE", "FILE", files, "Output of rackcast-probe, nccl-tests, ib_write_bw, fio or nvidia-smi")
        ->required();
    add_value(command, "--gpu", "ID", gpu, "The GPU's catalogue id (default: detected from the files)");
  }
};

}  // namespace rackcast::cli
