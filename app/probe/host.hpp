#pragma once

#include <functional>

#include "report.hpp"

namespace probe {

class ScratchFile;

/// The host's CPUs and memory, and the storage that holds one folder.
class Host : public Device {
 public:
  explicit Host(const std::string& folder);

  [[nodiscard]] const HostInfo& info() const { return info_; }
  /// Sets up a host benchmark. The storage read test must follow the write test, because it reads that data back.
  [[nodiscard]] std::unique_ptr<Work> prepare(const Task& task) override;

 private:
  HostInfo info_;
  std::shared_ptr<ScratchFile> scratch_;
};

/// Runs `body(thread index)` on `threads` pinned threads that start together, and returns the seconds until the last
/// one ends. Rethrows an exception from any of them.
double in_threads(int threads, const std::function<void(int)>& body);

/// Returns the bytes of memory available to this process, respecting a batch job's cgroup limit.
[[nodiscard]] double free_host_memory();

}  // namespace probe
