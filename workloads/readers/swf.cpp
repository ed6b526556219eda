// The Standard Workload Format of the Parallel Workloads Archive: 18 numbers a line, with -1 for unknown.
#include <array>
#include <charconv>

#include "hardware_db/support/text.hpp"
#include "workloads/readers/formats.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast::readers {
namespace {

enum Field : std::uint8_t {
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

struct Fields {
  std::array<std::string_view, 64> text;
  std::array<double, 64> value{};
  std::size_t count = 0;
  std::size_t leading_numbers = 0;

  void read(std::string_view line) {
    count = leading_numbers = 0;
    const char* at = std::to_address(line.begin());
    const char* end = std::to_address(line.end());
    const auto gap = [](char c) { return c == ' ' || c == '\t'; };
    while (count < text.size()) {
      while (at < end && gap(*at)) ++at;
      if (at == end) return;
      const char* first = at;
      std::int64_t whole = 0;
      const auto parsed = std::from_chars(at, end, whole);
      for (at = parsed.ptr; at < end && !gap(*at);) ++at;
      text[count] = {first, at};
      const bool is_whole = parsed.ec == std::errc{} && at == parsed.ptr;
      const auto number = is_whole ? std::optional(static_cast<double>(whole)) : to_number(text[count]);
      if (number && leading_numbers == count) ++leading_numbers;
      value[count++] = number.value_or(-1);
    }
  }
};

void read_header(std::string_view comment, Trace& trace) {
  const auto [key, text] = split_once(comment, ':');
  const auto value = to_number(trimmed(text));
  if (trimmed(key) == "MaxProcs" && value > 0) trace.machine_cpus = value;
  if (trimmed(key) == "UnixStartTime" && value > 0 && value < 1e10) trace.origin = Seconds(value.value_or(0));
}

Job to_job(const Fields& fields, double processors, TraceBuilder& out) {
  const auto& value = fields.value;
  const auto label = [&](Field field) { return value[field] < 0 ? 0 : out.label(fields.text[field]); };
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

/// Sites that add a GPU count put it after the standard fields, and `--map gpus=19` says where.
std::optional<std::size_t> gpu_field(const Source& source) {
  const auto mapped = source.options.map.find("gpus");
  const auto number = mapped == source.options.map.end() ? std::nullopt : to_number(mapped->second);
  if (number && (*number < 1 || *number > 64))
    source.out.fail("SWF fields are numbered from 1 to 64. Map gpus to one.");
  return number ? std::optional(static_cast<std::size_t>(*number) - 1) : std::nullopt;
}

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
  out.trace().jobs.reserve(most_rows(source.text));
  const auto gpus = gpu_field(source);
  Fields fields;
  for (Lines lines(source.text); lines.next();) {
    const std::string_view line = trimmed(lines.line());
    if (line.starts_with(';')) read_header(line.substr(1), out.trace());
    if (line.empty() || line.starts_with(';')) continue;
    out.at(lines.number());
    fields.read(line);
    const auto& value = fields.value;
    const double processors = value[kAllocated] > 0 ? value[kAllocated] : value[kRequested];
    if (fields.count < kStandardFields || (gpus && fields.count <= *gpus)) {
      out.reject(kCutShort, line);
    } else if (fields.leading_numbers <= kMemory) {
      out.reject("a field that is not a number", fields.text[fields.leading_numbers]);
    } else if (value[kStatus] >= 2 && value[kStatus] <= 4) {
      out.skip("part of a job that has a line of its own");
    } else if (value[kRuntime] < 0) {
      out.skip(kNeverStarted);
    } else if (value[kSubmit] < 0 || processors <= 0) {
      out.skip(value[kSubmit] < 0 ? "no submit time" : "no processor count");
    } else {
      Job job = to_job(fields, processors, out);
      if (gpus && value[*gpus] >= 0) job.gpus = static_cast<float>(value[*gpus]);
      if (!gpus && fields.count > kStandardFields) {
        out.note("fields after the 18th were not read. If one counts GPUs, name it as in --map gpus=19");
      }
      out.add(std::move(job));
    }
  }
}

}  // namespace rackcast::readers
