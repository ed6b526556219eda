#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workloads/calendar.hpp"
#include "workloads/readers/read_trace.hpp"

namespace rackcast::readers {

/// Returns whether a cell means "no value": empty, None, Unknown, N/A, NULL, NaN, "-" and the like.
[[nodiscard]] bool is_blank(std::string_view text);

/// Parses the numbers, durations and times of one file. Some notations are ambiguous, such as 01/02/2026 and 1.234. The
/// reader starts with one interpretation and collects evidence from the other cells; `settle` then says whether the
/// file must be read again with the other.
class CellReader {
 public:
  /// Throws InputError for an unknown time zone, date order or decimal mark.
  explicit CellReader(const ReadOptions& options);

  /// Treats the point in numbers such as 1.234 as ambiguous. Call it for semicolon-separated files, where a point is as
  /// likely to be a thousands separator as a decimal mark.
  void doubt_points() { points_are_ambiguous_ = true; }

  /// Parses a number with either decimal mark and optional thousands separators. Returns nullopt if it is not one.
  [[nodiscard]] std::optional<double> number(std::string_view text);
  /// Parses a duration: a number of `unit`s (seconds by default), [D-]HH:MM:SS, D.HH:MM:SS, "2 days 03:00:00", "1h
  /// 30m", ISO 8601's PT1H30M, or a spreadsheet's "1:30:00 AM". Accepts 12:30 only if `unit` says whether it starts
  /// with hours or minutes.
  [[nodiscard]] std::optional<Seconds> duration(std::string_view text, std::optional<Seconds> unit);
  /// Parses a point in time: a date, or a number of `unit`s on the file's own clock.
  [[nodiscard]] std::optional<Moment> moment(std::string_view text, std::optional<Seconds> unit);
  /// Converts a date in the file's time zone, given in seconds since 1970-01-01 00:00 local time.
  [[nodiscard]] Moment local_moment(Seconds wall_clock);
  /// Returns whether any time so far was written as a date and not as a number.
  [[nodiscard]] bool saw_dates() const { return saw_dates_; }

  /// Resolves the date order and decimal mark after a pass over `text`, and returns true if the file must be read
  /// again. If the evidence does not decide, throws an InputError that names the line and the option to give.
  [[nodiscard]] bool settle(std::string_view text, const std::string& file);

 private:
  /// A choice between two interpretations. The first is assumed until the evidence says otherwise.
  struct Ambiguity {
    bool settled = false;
    bool use_second = false;
    bool seen_first = false;
    bool seen_second = false;
    std::string ambiguous_cell;

    /// Applies the evidence. Returns whether the interpretation changed, or nullopt if the evidence is inconclusive.
    std::optional<bool> decide();
  };

  [[nodiscard]] std::optional<double> number_with_marks(std::string_view text);
  [[nodiscard]] std::optional<Seconds> duration_in_words(std::string_view text);

  TimeZone zone_;
  Ambiguity month_first_;
  Ambiguity decimal_comma_;
  bool points_are_ambiguous_ = false;
  bool saw_dates_ = false;
};

}  // namespace rackcast::readers
