#pragma once

#include <optional>
#include <string_view>

#include "hardware_db/support/units.hpp"

namespace rackcast::readers {

/// The parts of a date and time as written, before the date order and the time zone are applied.
struct WrittenTime {
  int year = 0;
  int month = 0;
  int day = 0;
  bool order_unknown = false;  ///< `day` holds the first number and `month` the second, but they may be swapped
  Seconds time_of_day;
  std::optional<Seconds> utc_offset;

  /// Returns the local time in seconds since 1970, or nullopt if the date does not exist.
  [[nodiscard]] std::optional<Seconds> wall_clock() const;
};

/// Parses ISO 8601 and common spreadsheet formats: 2026/12/25, 25.12.2026, 12/25/26, 25-Dec-2026, "Dec 25, 2026" and
/// "Fri Dec 25 14:00:00 2026", with an optional time, AM or PM, and UTC offset. It also parses compact forms such as
/// 20261225 and 20261225T140000Z. Returns nullopt for anything else.
[[nodiscard]] std::optional<WrittenTime> parse_date(std::string_view text);

/// Parses only the form 2026-12-25T14:00:00, with a T or a space, which nearly every log uses. It is several times
/// faster than `parse_date`.
[[nodiscard]] std::optional<WrittenTime> parse_plain_iso_time(std::string_view text);

}  // namespace rackcast::readers
