#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// The probe builds alone on an older Linux, so this folder is C++17 and uses nothing from the rest of the project.
namespace probe {

inline constexpr std::int64_t kKiB = 1024;
inline constexpr std::int64_t kMiB = 1024 * kKiB;
inline constexpr std::int64_t kGiB = 1024 * kMiB;

/// A test cannot run here. The text says why. Any other exception means that it ran and went wrong.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Task {
  std::string test, variant;
  std::int64_t size = 0;  ///< a matrix's order, a block's width, or a buffer's bytes
  std::optional<int> gpu;
  std::vector<int> peers;  ///< the other GPUs that take part
};

/// What one kernel has to do. Bytes count each input and output once.
struct Effort {
  double flops = 0, bytes = 0;
};

/// A task with its buffers allocated and filled with random data.
class Work {
 public:
  Work() = default;
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  virtual ~Work() = default;

  /// The kernels of one repeat.
  [[nodiscard]] virtual std::vector<Effort> efforts() const = 0;
  /// Does it so many times back to back, and returns the seconds that they took together.
  virtual double run(int repeats) = 0;
  /// Throws if the result of the last repeat is wrong.
  virtual void verify() = 0;
  virtual void rest(double seconds);
};

/// One reading of a GPU's sensors. What the GPU does not report is absent.
struct Sensors {
  std::optional<double> power_w, sm_mhz, memory_mhz, temperature_c, pcie_gen, pcie_width;
  std::vector<std::string> throttling;
};

struct GpuInfo {
  int index = 0;
  std::string name, bus, compute_capability;
  int multiprocessors = 0;
  double memory_bytes = 0, l2_bytes = 0;
  std::optional<double> power_limit_w, default_power_limit_w, max_sm_mhz, max_pcie_gen, max_pcie_width;
  std::string busy;  ///< what else was using it; empty for nothing
  std::optional<Sensors> idle, loaded;
};

/// What measurements are taken on.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// Throws Skip. Work on different GPUs may then run in different threads.
  [[nodiscard]] virtual std::unique_ptr<Work> prepare(const Task& task) = 0;
};

class Gpus : public Device {
 public:
  /// As they were before the probe put any work on them.
  [[nodiscard]] virtual std::vector<GpuInfo> list() = 0;
  /// Throws Skip.
  [[nodiscard]] virtual Sensors sense(int gpu) = 0;
  /// Of the driver and the libraries that loaded.
  [[nodiscard]] virtual std::map<std::string, std::string> versions() = 0;
};

/// Throws Skip where there is no GPU, no driver or no CUDA in this build.
[[nodiscard]] std::unique_ptr<Gpus> open_gpus();
/// The compute capabilities that this build has code for. Empty without CUDA.
[[nodiscard]] std::string built_architectures();

}  // namespace probe
