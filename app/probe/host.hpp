#pragma once

#include <functional>

#include "report.hpp"

namespace probe {

class ScratchFile;

/// The processors, the memory, and the storage under one folder.
class Host : public Device {
 public:
  explicit Host(const std::string& folder);

  [[nodiscard]] const HostInfo& info() const { return info_; }
  /// A storage read needs a storage write before it, whose data it reads back.
  [[nodiscard]] std::unique_ptr<Work> prepare(const Task& task) override;

 private:
  HostInfo info_;
  std::shared_ptr<ScratchFile> scratch_;
};

/// Calls `body` with each thread's number, all at once, and returns the seconds from the first start to the last end.
/// Rethrows what any of them throws.
double in_threads(int threads, const std::function<void(int)>& body);

/// Bytes that this process can take, which a batch job's control group may limit.
[[nodiscard]] double free_host_memory();

}  // namespace probe
