#pragma once

#include <string>
#include <vector>

#include "workloads/trace.hpp"

namespace date {
class time_zone;
}

namespace rackcast {

/// The Unix times that one local time can mean. The two are equal except in the hour that repeats when daylight saving
/// time ends.
struct Moment {
  Seconds earlier;
  Seconds later;

  /// Returns `earlier`, unless it is before `floor`, in which case it returns `later`.
  [[nodiscard]] Seconds from(Seconds floor) const { return earlier >= floor ? earlier : later; }
};

/// Returns the current date in UTC, such as "2026-12-25".
[[nodiscard]] std::string today();

class TimeZone {
 public:
  /// Looks up an IANA name such as Europe/Amsterdam. Throws InputError for an unknown name.
  explicit TimeZone(const std::string& name);

  /// Converts a local time, given in seconds since 1970-01-01 00:00 local time, to Unix time.
  [[nodiscard]] Moment to_unix(Seconds wall_clock) const;
  [[nodiscard]] Seconds to_wall_clock(Seconds unix_time) const;

 private:
  const date::time_zone* zone_ = nullptr;  // null for UTC, which needs no database
};

/// Formats seconds since 1970 in ISO 8601 without a zone, such as "2026-03-31T14:05:00".
[[nodiscard]] std::string iso_time(Seconds since_1970);

/// Returns the Unix time of the trace's time zero. A trace without dates has one only if its times are large enough to
/// be Unix times themselves.
[[nodiscard]] inline std::optional<Seconds> unix_origin_of(const Trace& trace) {
  constexpr Seconds kYear2001{1e9};
  if (trace.origin || trace.jobs.empty() || trace.jobs.front().submit < kYear2001) return trace.origin;
  return Seconds{};
}

struct Period {
  std::string name;
  Seconds begin;
  Seconds end;
};

/// Lists the months in which the trace's jobs were submitted, on the trace's clock. They are calendar months if the
/// trace has dates, and 30-day periods otherwise. The trace must have a job.
[[nodiscard]] std::vector<Period> months_of(const Trace& trace);

/// Accumulates usage over time into `bins` equal steps, for charts of load and utilisation.
class Timeline {
 public:
  Timeline(Seconds begin, Seconds end, std::size_t bins);

  /// Records that `amount` was in use between `from` and `to`. Time outside the timeline is ignored.
  void add(Seconds from, Seconds to, double amount);
  /// Returns the mean amount in use in each step, divided by `capacity`.
  [[nodiscard]] std::vector<double> means(double capacity = 1) const;
  [[nodiscard]] Seconds step() const { return step_; }

 private:
  void add_from(Seconds time, double amount);

  Seconds begin_;
  Seconds step_;
  std::vector<double> changes_;
};

}  // namespace rackcast
