#pragma once

#include <optional>
#include <string_view>

#include "hardware_db/support/units.hpp"

namespace rackcast::readers {

/// A date and time as written, before anyone has decided what 01/02/2026 means or which zone applies.
struct WrittenTime {
  int year = 0;
  int month = 0;
  int day = 0;
  bool order_unknown = false;  ///< `day` holds the first number and `month` the second, but they may be the other way
  Seconds time_of_day;
  std::optional<Seconds> utc_offset;

  /// Seconds from 1970 on the writer's clock, or nothing for a day that does not exist.
  [[nodiscard]] std::optional<Seconds> wall_clock() const;
};

/// Reads ISO 8601 and the spellings of spreadsheets: 2026/12/25, 25.12.2026, 12/25/26, 25-Dec-2026, "Dec 25, 2026" and
/// "Fri Dec 25 14:00:00 2026", with an optional time, AM or PM, and offset.
[[nodiscard]] std::optional<WrittenTime> parse_date(std::string_view text);

}  // namespace rackcast::readers
