// Reads IBM Spectrum LSF's lsb.acct: one record per line, with positional fields and length-prefixed lists.
#include <algorithm>
#include <set>

#include "hardware_db/support/text.hpp"
#include "workloads/readers/formats.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast::readers {
namespace {

// Field positions, counted from the start of a JOB_FINISH record.
constexpr std::size_t kEndTime = 2, kJobId = 3, kProcessors = 6, kSubmitTime = 7, kBeginTime = 8, kStartTime = 10,
                      kUserName = 11, kQueueName = 12, kRequirement = 13, kAskedHosts = 22;
// Field positions, counted from the end of the list of execution hosts.
constexpr std::size_t kJobName = 2, kProject = 24, kArrayIndex = 29, kSubmitExtensions = 52;

class LsfRecord {
 public:
  explicit LsfRecord(const std::vector<std::string_view>& fields) : fields_(fields) {}

  [[nodiscard]] std::string_view text(std::size_t index) const { return index < fields_.size() ? fields_[index] : ""; }
  [[nodiscard]] double number(std::size_t index) const { return to_number(text(index)).value_or(0); }
  /// Returns the index of the first field after the list whose length is at `index`.
  [[nodiscard]] std::size_t after_list(std::size_t index, std::size_t fields_each = 1) const {
    return index + 1 + fields_each * static_cast<std::size_t>(std::clamp(number(index), 0.0, 1e7));
  }
  [[nodiscard]] bool has(std::size_t index) const { return index < fields_.size(); }

 private:
  const std::vector<std::string_view>& fields_;
};

/// Returns the job's total GPUs. LSF records them only in the resource requirement, as in
/// "rusage[ngpus_physical=2.00/host]".
double gpus_in(std::string_view requirement, double hosts, double slots) {
  for (const std::string_view key : {"ngpus_physical=", "ngpus_excl_p=", "ngpus_excl_t=", "ngpus_shared=", "ngpus="}) {
    const std::size_t at = requirement.find(key, requirement.find("rusage["));
    if (at == std::string_view::npos) continue;
    const std::string_view value = requirement.substr(at + key.size());
    const std::size_t end = std::min(value.find_first_not_of("0123456789."), value.size());
    const double count = to_number(value.substr(0, end)).value_or(0);
    if (value.substr(end).starts_with("/job")) return count;
    return count * (value.substr(end).starts_with("/task") ? slots : hosts);
  }
  return 0;
}

void read_finish(const LsfRecord& record, std::string_view line, TraceBuilder& out) {
  const std::size_t host_list = record.after_list(kAskedHosts);
  const std::size_t tail = record.after_list(host_list);
  if (!record.has(tail + kProject)) return out.reject(kCutShort, line);
  if (record.number(kStartTime) <= 0) return out.skip(kNeverStarted);

  std::set<std::string_view> hosts;
  double slots = 0;
  for (std::size_t index = host_list + 1; index < tail; ++index) {
    const auto [first, second] = split_once(record.text(index), '*');  // "16*host" or "host"
    slots += second.empty() ? 1 : to_number(first).value_or(1);
    hosts.insert(second.empty() ? first : second);
  }
  slots = std::max(slots, record.number(kProcessors));

  Job job{.id = std::string(record.text(kJobId)),
          .submit = Seconds(record.number(kSubmitTime)),
          .eligible = Seconds(record.number(kBeginTime)),
          .runtime = Seconds(record.number(kEndTime) - record.number(kStartTime)),
          .wait = Seconds(record.number(kStartTime) - record.number(kSubmitTime)),
          .cpus = static_cast<float>(slots),
          .nodes = static_cast<int>(hosts.size())};
  if (record.number(tail + kArrayIndex) > 0) job.id += '[' + std::string(record.text(tail + kArrayIndex)) + ']';
  // LSF 9.1 added the run limit and the effective requirement, after two more lists.
  const std::size_t newer = record.after_list(record.after_list(tail + kSubmitExtensions, 2), 5);
  job.time_limit = Seconds(record.number(newer + 1));
  const auto nodes = static_cast<double>(std::max<std::size_t>(1, hosts.size()));
  const double effective = gpus_in(record.text(newer + 3), nodes, slots);
  job.gpus = static_cast<float>(effective > 0 ? effective : gpus_in(record.text(kRequirement), nodes, slots));
  job.user = out.label(record.text(kUserName));
  job.partition = out.label(record.text(kQueueName));
  job.name = out.label(record.text(tail + kJobName));
  job.account = out.label(record.text(tail + kProject));
  out.add(std::move(job));
}

}  // namespace

bool is_lsf(const Source& source) {
  const std::string_view start = trimmed(source.text.substr(0, 200));
  return start.starts_with("\"JOB_") || start.starts_with("\"EVENT_ADRSV");
}

void read_lsf(const Source& source) {
  QuotedRow row(' ');
  for (Lines lines(source.text); lines.next();) {
    if (trimmed(lines.line()).empty()) continue;
    source.out.at(lines.number());
    const LsfRecord record(row.split(lines));
    if (record.text(0) == "JOB_FINISH") {
      read_finish(record, lines.line(), source.out);
    } else {
      source.out.skip("not the end of a job");
    }
  }
}

}  // namespace rackcast::readers
