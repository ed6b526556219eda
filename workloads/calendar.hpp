#pragma once

#include <string>
#include <vector>

#include "workloads/trace.hpp"

namespace date {
class time_zone;
}

namespace rackcast {

/// The moments at which a zone's clocks showed one reading. They differ in the hour that daylight saving repeats.
struct Moment {
  Seconds earlier;
  Seconds later;

  /// The first of the two that is not before `floor`.
  [[nodiscard]] Seconds from(Seconds floor) const { return earlier >= floor ? earlier : later; }
};

/// In UTC, as in 2026-12-25.
[[nodiscard]] std::string today();

class TimeZone {
 public:
  /// An IANA name such as Europe/Amsterdam. Throws InputError for any other.
  explicit TimeZone(const std::string& name);

  /// `wall_clock` counts seconds from 1970-01-01 00:00 on the zone's own clocks.
  [[nodiscard]] Moment to_unix(Seconds wall_clock) const;
  [[nodiscard]] Seconds to_wall_clock(Seconds unix_time) const;

 private:
  const date::time_zone* zone_ = nullptr;  // null for UTC, which needs no database
};

/// "2026-03-31T14:05:00" for a count of seconds from 1970.
[[nodiscard]] std::string iso_time(Seconds since_1970);

struct Period {
  std::string name;
  Seconds begin;
  Seconds end;
};

/// The months in which a trace's jobs were submitted: calendar months where it is dated, else stretches of 30 days.
[[nodiscard]] std::vector<Period> months_of(const Trace& trace);

/// The share of each of `bins` equal steps that something is busy, summed over intervals.
class Timeline {
 public:
  Timeline(Seconds begin, Seconds end, std::size_t bins);

  /// What lies outside the timeline is left out.
  void add(Seconds from, Seconds to, double amount);
  /// The mean amount in each step, over `capacity`.
  [[nodiscard]] std::vector<double> means(double capacity = 1) const;
  [[nodiscard]] Seconds step() const { return step_; }

 private:
  void add_from(Seconds time, double amount);

  Seconds begin_;
  Seconds step_;
  std::vector<double> changes_;
};

}  // namespace rackcast
