#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "workloads/readers/cell_reader.hpp"

namespace rackcast::readers {

/// The ways in which a time is written. The sizes of the numbers do not overlap for dates from 2000 to 2050.
enum class TimeNotation : std::uint8_t {
  kOwnClock,  ///< a count from a start that the file does not state
  kText,
  kDayNumber,    ///< a spreadsheet's days since 30 December 1899
  kCompactDate,  ///< 20260105, with an optional time of day
  kUnixSeconds,
  kUnixFraction,  ///< Unix time in milliseconds, microseconds or nanoseconds
};

/// Returns the notation in which the number is a date, or kOwnClock if it is none.
[[nodiscard]] TimeNotation notation_of(double number);

/// Converts a Unix time in seconds, milliseconds, microseconds or nanoseconds, which its size tells apart.
[[nodiscard]] Seconds unix_time_of(double number);

/// Parses a cell that is known to hold a date, in any notation. Returns nullopt for anything else.
[[nodiscard]] std::optional<Moment> read_date(CellReader& cells, std::string_view text);

/// Finds the notation of a table's times from its column of arrival times. One number cannot settle it, because 46030
/// may be a date or a count of seconds.
class TimeColumn {
 public:
  /// `unit` is the one that the header or the user gives for that column.
  TimeColumn(CellReader& cells, std::optional<Seconds> unit) : cells_(cells), unit_(unit) {}

  /// Takes a cell of the column as evidence. Returns false once no more is needed.
  bool observe(std::string_view text);
  [[nodiscard]] TimeNotation notation() const;
  /// Returns why the times cannot be used and how to fix that, or nothing.
  [[nodiscard]] std::optional<std::string> complaint() const;

  /// Parses a cell of this column, or of another time column whose stated unit is `unit`.
  [[nodiscard]] std::optional<Moment> read(std::string_view text, std::optional<Seconds> unit) const;

 private:
  CellReader& cells_;
  std::optional<Seconds> unit_;
  TimeNotation notation_ = TimeNotation::kOwnClock;
  std::size_t dates_ = 0, other_numbers_ = 0, rounded_ = 0;
  std::string first_rounded_;
};

}  // namespace rackcast::readers
