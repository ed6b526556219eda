#include "workloads/readers/time_column.hpp"

#include <fmt/core.h>

#include <cmath>

#include "hardware_db/support/text.hpp"
#include "workloads/readers/date_parser.hpp"

namespace rackcast::readers {
namespace {

constexpr double kEarliestUnixTime = (25 * kYear).value();
constexpr double kLatestUnixTime = (130 * kYear).value();
/// A column of dates may hold one stray number in this many, such as a zero for a missing value.
constexpr std::size_t kDatesPerStray = 20;

std::optional<Seconds> compact_wall_clock(double number) {
  for (const double scale : {1.0, 1e2, 1e4, 1e6}) {
    if (number < 20000101 * scale || number >= 21000101 * scale || number != std::floor(number)) continue;
    const auto written = parse_date(fmt::format("{:.0f}", number));
    return written ? written->wall_clock() : std::nullopt;
  }
  return std::nullopt;
}

/// Returns whether a number has at most six digits and an exponent, as spreadsheets shorten long numbers.
bool is_rounded(std::string_view text) { return text.find_first_of("Ee") <= 7; }

}  // namespace

Seconds unix_time_of(double number) {
  for (const double per_second : {1e3, 1e6, 1e9}) {
    if (number / per_second > kEarliestUnixTime && number / per_second < kLatestUnixTime)
      return Seconds(number / per_second);
  }
  return Seconds(number);
}

TimeNotation notation_of(double number) {
  constexpr double kDayOf2000 = 36526, kDayOf2050 = 54789;
  if (number >= kDayOf2000 && number < kDayOf2050) return TimeNotation::kDayNumber;
  if (compact_wall_clock(number)) return TimeNotation::kCompactDate;
  if (number > kEarliestUnixTime && number < kLatestUnixTime) return TimeNotation::kUnixSeconds;
  return unix_time_of(number) < Seconds(number) ? TimeNotation::kUnixFraction : TimeNotation::kOwnClock;
}

std::optional<Moment> read_date(CellReader& cells, std::string_view text) {
  const auto number = text.find(':') != std::string_view::npos ? std::nullopt : cells.number(text);
  if (!number) return cells.moment(text, kSecond);
  constexpr double kDayOf1970 = 25569;
  const TimeNotation notation = notation_of(*number);
  if (notation == TimeNotation::kOwnClock) return std::nullopt;
  if (notation == TimeNotation::kDayNumber)
    return cells.local_moment(Seconds(std::round((*number - kDayOf1970) * kDay.value())));
  if (const auto wall_clock = compact_wall_clock(*number)) return cells.local_moment(*wall_clock);
  return Moment{unix_time_of(*number), unix_time_of(*number)};
}

bool TimeColumn::observe(std::string_view text) {
  const auto number = cells_.number(text);
  TimeNotation seen = TimeNotation::kText;
  if (!number && (is_blank(text) || !parse_date(text))) return true;
  if (number) seen = notation_of(*number);
  if (number && unit_ && (unit_ != kDay || seen != TimeNotation::kDayNumber))
    seen = *number * unit_->value() > kEarliestUnixTime ? TimeNotation::kUnixSeconds : TimeNotation::kOwnClock;
  if (seen == TimeNotation::kOwnClock) return ++other_numbers_ <= kDatesPerStray + dates_ / kDatesPerStray;
  notation_ = seen;
  ++dates_;
  if (seen == TimeNotation::kUnixFraction && is_rounded(text) && rounded_++ == 0) first_rounded_ = text;
  return seen != TimeNotation::kText && seen != TimeNotation::kUnixSeconds;
}

TimeNotation TimeColumn::notation() const {
  const bool is_dated = notation_ == TimeNotation::kText || other_numbers_ * kDatesPerStray <= dates_;
  return is_dated ? notation_ : TimeNotation::kOwnClock;
}

std::optional<std::string> TimeColumn::complaint() const {
  if (2 * rounded_ <= dates_ || notation() == TimeNotation::kOwnClock) return std::nullopt;
  return fmt::format(
      "times such as {} have lost their last digits, as when a spreadsheet saves long numbers. Use the original "
      "export, or format the column as whole numbers before you save it.",
      in_quotes(first_rounded_));
}

std::optional<Moment> TimeColumn::read(std::string_view text, std::optional<Seconds> unit) const {
  const TimeNotation found = notation();
  if (found == TimeNotation::kOwnClock || (unit && (unit != kDay || found == TimeNotation::kUnixSeconds)))
    return cells_.moment(text, unit);
  if (found != TimeNotation::kUnixSeconds) return read_date(cells_, text);
  // Among Unix times, 2026010514 is one too, and not a compact date.
  const auto time = cells_.moment(text, kSecond);
  return time && time->earlier.value() > kLatestUnixTime ? read_date(cells_, text) : time;
}

}  // namespace rackcast::readers
