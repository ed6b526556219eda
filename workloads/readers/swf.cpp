// Reads the Standard Workload Format of the Parallel Workloads Archive: 18 numbers per line, with -1 for unknown.
#include <array>
#include <map>

#include "hardware_db/support/large.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/formats.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast::readers {
namespace {

enum SwfColumn : std::uint8_t {
  kId,
  kSubmit,
  kWait,
  kRuntime,
  kAllocated,
  kCpuTime,
  kUsedMemory,
  kRequested,
  kLimit,
  kMemory,
  kStatus,
  kUser,
  kGroup,
  kProgram,
  kQueue,
  kPartition,
  kStandardFields = 18,
};

// Values of the status field. The three between them mark the partial executions of a job that was swapped out.
constexpr double kCompleted = 1, kCancelled = 5;

struct Fields {
  std::array<std::string_view, 64> text;
  std::array<double, 64> value{};
  std::size_t count = 0;
  std::size_t leading_numbers = 0;

  void read(std::string_view line) {
    const char* at = std::to_address(line.begin());
    const char* end = std::to_address(line.end());
    const auto gap = [](char c) { return c == ' ' || c == '\t'; };
    std::size_t field = 0;
    leading_numbers = text.size();
    for (; field < text.size(); ++field) {
      while (at < end && gap(*at)) ++at;
      if (at == end) break;
      const char* first = at;
      const bool negative = *at == '-';
      const char* digits = at += negative ? 1 : 0;
      std::uint64_t whole = 0;
      for (; at < end && is_digit(*at); ++at) whole = 10 * whole + static_cast<std::uint64_t>(*at - '0');
      if (at > digits && at - digits < 16 && (at == end || gap(*at))) {
        value[field] = static_cast<double>(static_cast<std::int64_t>(negative ? 0 - whole : whole));
      } else {
        while (at < end && !gap(*at)) ++at;
        const auto number = to_number({first, at});
        if (!number) leading_numbers = std::min(leading_numbers, field);
        value[field] = number.value_or(-1);
      }
      text[field] = {first, at};
    }
    count = field;
    leading_numbers = std::min(leading_numbers, count);
  }
};

void read_header(std::string_view comment, Trace& trace) {
  const auto [key, text] = split_once(comment, ':');
  const auto value = to_number(trimmed(text));
  if (trimmed(key) == "MaxProcs" && value > 0) trace.machine_cpus = value;
  if (trimmed(key) == "UnixStartTime" && value > 0 && value < 1e10) trace.origin = Seconds(value.value_or(0));
}

/// Caches labels by number. SWF names are small integers, which are faster to look up than their text.
class NumberedLabels {
 public:
  Label of(const Fields& fields, SwfColumn field, TraceBuilder& out) {
    const double number = fields.value[field];
    const std::string_view text = fields.text[field];
    if (number < 0) return 0;
    auto& [seen, label] = recent_[static_cast<std::size_t>(std::min(number, 1e9)) % recent_.size()];
    if (text != seen) label = out.label(seen = text);
    return label;
  }

 private:
  std::vector<std::pair<std::string_view, Label>> recent_{4096};
};

Job to_job(const Fields& fields, double processors, NumberedLabels& labels, TraceBuilder& out) {
  const auto& value = fields.value;
  const auto label = [&](SwfColumn field) { return labels.of(fields, field, out); };
  Job job{.id = std::string(fields.text[kId]), .submit = Seconds(value[kSubmit]), .runtime = Seconds(value[kRuntime])};
  job.eligible = job.submit;
  job.time_limit = Seconds(value[kLimit]);
  if (value[kWait] >= 0) job.wait = Seconds(value[kWait]);
  job.cpus = static_cast<float>(processors);
  if (value[kMemory] > 0) job.memory_mib = static_cast<float>(value[kMemory] * processors / 1024);
  job.user = label(kUser);
  job.account = label(kGroup);
  job.qos = label(kQueue);
  job.partition = label(kPartition);
  return job;
}

/// Returns the index of the field that `--map gpus=19` names. Some sites add a GPU count after the standard fields.
std::optional<std::size_t> gpu_field(const Source& source) {
  const auto mapped = source.options.map.find("gpus");
  const auto number = mapped == source.options.map.end() ? std::nullopt : to_number(mapped->second);
  if (number && (*number < 1 || *number > 64))
    source.out.fail("SWF fields are numbered from 1 to 64. Map gpus to a number in that range.");
  return number ? std::optional(static_cast<std::size_t>(*number) - 1) : std::nullopt;
}

/// A job that was cancelled in the queue has no run time, or one of zero on no processors.
bool never_ran(const Fields& fields) {
  const auto& value = fields.value;
  return value[kRuntime] < 0 || (value[kRuntime] == 0 && value[kAllocated] <= 0 && value[kStatus] == kCancelled);
}

/// The partial executions of jobs. A log should sum each job up on a line of its own. Where it does not, the parts
/// are added up to one job, as if it had been suspended between them.
class PartialExecutions {
 public:
  void add(const Job& part, std::size_t line) {
    const auto [entry, added] = jobs_.try_emplace(part.id, Parts{part, line});
    if (added) return;
    entry->second.job.runtime += part.runtime;
    ++entry->second.count;
  }

  void finish(TraceBuilder& out) {
    if (jobs_.empty()) return;
    const auto skip = [&](std::size_t rows, std::string_view reason) {
      for (; rows > 0; --rows) out.skip(reason);
    };
    for (const Job& job : out.trace().jobs) {
      if (const auto summed = jobs_.extract(job.id))
        skip(summed.mapped().count, "part of a job that has a line of its own");
    }
    for (auto& [id, parts] : jobs_) {
      out.at(parts.first_line);
      skip(parts.count - 1, "later part of a job");
      if (parts.job.submit < Seconds{}) {
        out.skip("no submit time");
      } else {
        out.add(std::move(parts.job));
      }
    }
  }

 private:
  struct Parts {
    Job job;
    std::size_t first_line = 0, count = 1;
  };
  std::map<std::string, Parts> jobs_;
};

}  // namespace

bool is_swf(const Source& source) {
  Fields fields;
  int tried = 0;
  for (Lines lines(source.text); lines.next() && tried < 5;) {
    const std::string_view line = trimmed(lines.line());
    if (line.empty() || line.starts_with(';')) continue;
    fields.read(line);
    if (fields.leading_numbers >= kStandardFields) return source.options.columns.empty();
    ++tried;
  }
  return false;
}

void read_swf(const Source& source) {
  TraceBuilder& out = source.out;
  reserve_large(out.trace().jobs, most_rows(source.text));
  const auto gpus = gpu_field(source);
  NumberedLabels labels;
  PartialExecutions parts;
  Fields fields;
  for (Lines lines(source.text); lines.next();) {
    const std::string_view line = trimmed(lines.line());
    if (line.starts_with(';')) read_header(line.substr(1), out.trace());
    if (line.empty() || line.starts_with(';')) continue;
    out.at(lines.number());
    fields.read(line);
    const auto& value = fields.value;
    const double processors = value[kAllocated] > 0 ? value[kAllocated] : value[kRequested];
    const bool is_part = value[kStatus] > kCompleted && value[kStatus] < kCancelled;
    if (fields.count < kStandardFields || (gpus && fields.count <= *gpus)) {
      out.reject(kCutShort, line);
    } else if (fields.leading_numbers <= kMemory) {
      out.reject("a field that is not a number", fields.text[fields.leading_numbers]);
    } else if (value[kRuntime] < 0 && value[kStatus] == kCompleted) {
      out.reject("no run time", line);
    } else if (never_ran(fields)) {
      out.skip(kNeverStarted);
    } else if (!is_part && (value[kSubmit] < 0 || processors <= 0)) {
      out.skip(value[kSubmit] < 0 ? "no submit time" : "no processor count");
    } else {
      Job job = to_job(fields, processors, labels, out);
      if (gpus && value[*gpus] >= 0) job.gpus = static_cast<float>(value[*gpus]);
      if (!gpus && fields.count > kStandardFields) {
        out.note("fields after the 18th were not read. If one counts GPUs, name it as in --map gpus=19");
      }
      is_part ? parts.add(job, lines.number()) : out.add(std::move(job));
    }
  }
  parts.finish(out);
}

}  // namespace rackcast::readers
