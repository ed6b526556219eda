#pragma once

#include "measure.hpp"

namespace probe {

struct HostInfo {
  std::string name, system, cpu;
  int threads = 1;
  double memory_bytes = 0;
  std::string folder, file_system;
};

struct Report {
  std::string date;
  bool quick = false;
  double seconds = 0;
  HostInfo host;
  std::map<std::string, std::string> versions;
  std::vector<GpuInfo> gpus;
  std::vector<Measurement> measurements;
};

/// In the format rackcast-probe/1.
[[nodiscard]] std::string to_json(const Report& report);
/// The best figure of each test, and what was skipped or failed, for a person to read.
[[nodiscard]] std::string to_text(const Report& report);
/// "GPU 0 matmul bf16"
[[nodiscard]] std::string title_of(const Task& task);

}  // namespace probe
