#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "hardware_db/support/units.hpp"

namespace rackcast {

/// A name that many jobs share, as an index into a trace's labels. 0 is the empty name.
using Label = std::uint32_t;

class Labels {
 public:
  Label intern(std::string_view text);
  [[nodiscard]] const std::string& operator[](Label label) const { return texts_[label]; }
  [[nodiscard]] std::size_t size() const { return texts_.size(); }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::vector<std::string> texts_{""};
  std::unordered_map<std::string, Label, Hash, std::equal_to<>> index_;
};

/// One attempt that started. Times are on the trace's own clock, and resources are totals over the job's nodes.
struct Job {
  std::string id;
  Seconds submit;
  Seconds eligible;  ///< when holds and dependencies let it into the queue; never before `submit`
  Seconds runtime;
  std::optional<Seconds> time_limit;
  std::optional<Seconds> wait;  ///< recorded start minus submit
  std::optional<float> gpus;    ///< below 1 for a slice or a share of one GPU
  std::optional<float> cpus;
  std::optional<float> memory_mib;
  std::optional<int> nodes;
  Label user = 0, account = 0, partition = 0, qos = 0, name = 0, job_class = 0, gpu_type = 0, cluster = 0;
};

struct Trace {
  std::vector<Job> jobs;  ///< by submit time, and in file order where that is equal
  Labels labels;
  std::string name;               ///< what a message calls it
  std::string format;             ///< as found from the content
  std::optional<Seconds> origin;  ///< the Unix time of the clock's zero, where the log is dated
  std::string time_zone = "UTC";
  std::optional<double> machine_cpus;  ///< as the log's header states it

  std::size_t rows = 0;  ///< equals the jobs plus all that was skipped
  std::map<std::string, std::size_t> skipped;
  std::vector<std::string> warnings;

  /// First to last submit.
  [[nodiscard]] Seconds span() const { return jobs.empty() ? Seconds{} : jobs.back().submit - jobs.front().submit; }
  [[nodiscard]] bool knows_gpus() const;
  /// True where GPUs are known and some job used one. Sizes and load are then in GPUs, and otherwise in cores.
  [[nodiscard]] bool is_gpu_work() const;

  void sort_by_submit();
  /// Moves the jobs that match to `skipped`.
  void skip_jobs(const std::string& reason, const std::function<bool(const Job&)>& matches);
};

/// A job's size in GPUs or in cores. Unknown counts as none, so check `Trace::knows_gpus` first.
[[nodiscard]] inline double size_of(const Job& job, bool in_gpus) {
  return (in_gpus ? job.gpus : job.cpus).value_or(0);
}

/// Sizes are reported in bands: 0, under 1, 1, 2, 3-4, 5-8 and so on.
[[nodiscard]] int size_band(double size);
[[nodiscard]] std::string size_band_name(int band);

}  // namespace rackcast
