#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/trace.hpp"

namespace rackcast::readers {

inline constexpr std::string_view kNeverStarted = "never started";
inline constexpr std::string_view kCutShort = "too few fields";

/// Takes a file's rows one by one. Each must end in `add`, `add_running`, `skip` or `reject`, which keeps the audit
/// whole.
class TraceBuilder {
 public:
  explicit TraceBuilder(const std::string& file) { trace_.name = file; }

  /// The place that later messages name.
  void at(std::size_t position, const char* kind = "line") {
    position_ = position;
    position_kind_ = kind;
  }
  [[nodiscard]] std::string place() const;
  [[nodiscard]] Trace& trace() { return trace_; }
  Label label(std::string_view text) { return trace_.labels.intern(text); }

  void add(Job job);
  /// A job with no end yet. It gets its time up to the last moment that the file mentions.
  void add_running(Job job);
  void saw_time(Seconds time) { latest_ = std::max(latest_, time); }
  /// A row that is rightly no job.
  void skip(std::string_view reason);
  /// A row that is at fault. The first of each reason is shown in a warning.
  void reject(std::string_view reason, std::string_view value);
  /// Something to know about a job that is kept. Equal notes become one warning.
  void note(std::string_view text);

  [[noreturn]] void fail(std::string_view cause_and_fix) const;
  /// Throws InputError, ending in `advice`, where no row was a job.
  [[nodiscard]] Trace finish(std::string_view advice) &&;

 private:
  struct Remark {
    std::size_t rows = 0;
    std::string first;
  };
  using Remarks = std::map<std::string, Remark, std::less<>>;
  void remark(Remarks& remarks, std::string_view text, std::string_view value);
  [[nodiscard]] bool is_plausible(const Job& job);

  Trace trace_;
  std::size_t position_ = 0;
  const char* position_kind_ = "line";
  Seconds latest_;
  std::vector<std::size_t> running_;
  Remarks rejections_;
  Remarks notes_;
};

}  // namespace rackcast::readers
