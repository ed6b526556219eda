#pragma once

#include <optional>
#include <string_view>

#include "workloads/readers/csv/csv_layout.hpp"
#include "workloads/readers/time_column.hpp"

namespace rackcast::readers {

/// Parses the times and durations of a table of jobs, in the notations and units that its rows show.
class CsvTimes {
 public:
  /// Looks ahead through the rows. Throws InputError if they leave a unit in doubt.
  CsvTimes(const Source& source, const CsvLayout& layout);

  /// Returns whether the cell says that there is no such time. Among dates, a zero does.
  [[nodiscard]] bool is_unset(std::string_view text) const;
  /// These return nullopt for a cell that is unreadable, and throw InputError for one that is ambiguous.
  [[nodiscard]] std::optional<Moment> moment(std::string_view text, Field field) const;
  [[nodiscard]] std::optional<Seconds> duration(std::string_view text, Field field) const;

 private:
  void find_duration_unit();
  [[noreturn]] void ask_for_units(Field duration) const;

  const Source& source_;
  const CsvLayout& layout_;
  Field arrival_;  // the column that shows the notation of all times
  TimeColumn times_;
  std::optional<Seconds> duration_unit_;  // of the durations that state none
};

}  // namespace rackcast::readers
