#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// The probe must build on its own on older Linux systems, so this folder is C++17 and uses nothing from the rest of the
// project.
namespace probe {

inline constexpr std::int64_t kKiB = 1024;
inline constexpr std::int64_t kMiB = 1024 * kKiB;
inline constexpr std::int64_t kGiB = 1024 * kMiB;

/// Thrown when a test cannot run on this node; the message says why. Any other exception means that the test failed.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Identifies one benchmark run: the test, its variant and size, and the GPUs that it uses.
struct Task {
  std::string test, variant;
  std::int64_t size = 0;  ///< the matrix dimension, the transformer block's width, or the buffer size in bytes
  std::optional<int> gpu;
  std::vector<int> peers;  ///< the other GPUs that take part
};

/// The floating-point operations and memory traffic of one kernel. Each input and output is counted once.
struct Effort {
  double flops = 0, bytes = 0;
};

/// A benchmark that is ready to run, with its buffers allocated and filled with random data.
class Work {
 public:
  Work() = default;
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  virtual ~Work() = default;

  /// Returns the operations and bytes of each kernel in one repetition.
  [[nodiscard]] virtual std::vector<Effort> efforts() const = 0;
  /// Runs `repeats` repetitions back to back, and returns their total time in seconds.
  virtual double run(int repeats) = 0;
  /// Throws if the result of the last repetition is wrong.
  virtual void verify() = 0;
  /// Sleeps between samples. Tests override it to avoid waiting.
  virtual void rest(double seconds);
};

/// One reading of a GPU's sensors. Values that the GPU does not report are absent.
struct Sensors {
  std::optional<double> power_w, sm_mhz, memory_mhz, temperature_c, pcie_gen, pcie_width;
  std::vector<std::string> throttling;  ///< the reasons why the clocks are being throttled
};

struct GpuInfo {
  int index = 0;
  std::string name, bus, compute_capability;
  int multiprocessors = 0;
  double memory_bytes = 0, l2_bytes = 0;
  std::optional<double> power_limit_w, default_power_limit_w, max_sm_mhz, max_pcie_gen, max_pcie_width;
  std::string busy;  ///< describes other activity on the GPU; empty if it was free
  std::optional<Sensors> idle, loaded;
};

/// Hardware that benchmarks can run on: the GPUs, the host, or a fake in tests.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// Sets up a benchmark, or throws Skip if it cannot run. Benchmarks on different GPUs may run in different threads.
  [[nodiscard]] virtual std::unique_ptr<Work> prepare(const Task& task) = 0;
};

class Gpus : public Device {
 public:
  /// Lists the GPUs, with their state before the probe put any load on them.
  [[nodiscard]] virtual std::vector<GpuInfo> list() = 0;
  /// Reads a GPU's sensors. Throws Skip if they are unavailable.
  [[nodiscard]] virtual Sensors sense(int gpu) = 0;
  /// Returns the versions of the driver and of the libraries that were loaded, by name.
  [[nodiscard]] virtual std::map<std::string, std::string> versions() = 0;
};

/// Opens the node's GPUs. Throws Skip if there is no GPU or driver, or if this build has no CUDA support.
[[nodiscard]] std::unique_ptr<Gpus> open_gpus();
/// Returns the compute capabilities that this build has code for, or an empty string without CUDA.
[[nodiscard]] std::string built_architectures();

}  // namespace probe
