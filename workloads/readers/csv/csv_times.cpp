#include "workloads/readers/csv/csv_times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "workloads/readers/date_parser.hpp"
#include "workloads/waits.hpp"

namespace rackcast::readers {
namespace {

/// Returns the unit that is nearly as long as `measured`, with its name.
std::optional<std::pair<Seconds, const char*>> unit_near(Seconds measured) {
  static constexpr std::array<std::pair<Seconds, const char*>, 7> kUnits{{{Seconds(1e-9), "nanoseconds"},
                                                                          {Seconds(1e-6), "microseconds"},
                                                                          {Seconds(1e-3), "milliseconds"},
                                                                          {kSecond, "seconds"},
                                                                          {kMinute, "minutes"},
                                                                          {kHour, "hours"},
                                                                          {kDay, "days"}}};
  const auto* found =
      std::ranges::find_if(kUnits, [&](const auto& unit) { return std::abs(measured / unit.first - 1) < 0.25; });
  return found == kUnits.end() ? std::nullopt : std::optional(*found);
}

const char* unit_of_times(double number) {
  if (notation_of(number) == TimeNotation::kDayNumber) return "d";
  if (number < 1e14) return "ms";
  return number < 1e17 ? "us" : "ns";
}

}  // namespace

CsvTimes::CsvTimes(const Source& source, const CsvLayout& layout)
    : source_(source),
      layout_(layout),
      arrival_(layout.columns[Field::kSubmit] ? Field::kSubmit : Field::kStart),
      times_(source.cells, layout.time_unit(arrival_)) {
  scan_rows(source, layout, [&](const CsvRow& row) { return times_.observe(layout.cell(row, arrival_)); });
  if (const auto complaint = times_.complaint()) source.out.fail(*complaint);
  find_duration_unit();
  if (times_.notation() == TimeNotation::kDayNumber && !layout.time_unit(arrival_)) {
    source.out.warn(fmt::format(
        "its times were read as dates, because they look like a spreadsheet's day numbers. If they are seconds, give "
        "--map {}=COLUMN:s",
        name_of(arrival_)));
  }
}

/// Durations that are bare numbers are seconds, unless the start and end times show another unit. Without those, they
/// are in doubt if the times have another unit, or if they are too short to be seconds.
void CsvTimes::find_duration_unit() {
  constexpr std::size_t kRowsToSample = 200;
  constexpr double kShortestRuntime = 40;
  const bool needs_wait = !layout_.columns[Field::kStart] || !layout_.columns[Field::kSubmit];
  const Field field =
      layout_.columns[Field::kRuntime] && !layout_.time_unit(Field::kRuntime) ? Field::kRuntime : Field::kWait;
  if (!layout_.columns[field] || layout_.time_unit(field) || (field == Field::kWait && !needs_wait)) return;
  std::vector<double> numbers;
  std::vector<double> seconds_per_unit;
  std::size_t rows = 0;
  scan_rows(source_, layout_, [&](const CsvRow& row) {
    if (const double number = source_.cells.number(layout_.cell(row, field)).value_or(0); number > 0) {
      numbers.push_back(number);
      const auto start = times_.read(layout_.cell(row, Field::kStart), layout_.time_unit(Field::kStart));
      const auto end = times_.read(layout_.cell(row, Field::kEnd), layout_.time_unit(Field::kEnd));
      if (field == Field::kRuntime && start && end && end->earlier > start->earlier)
        seconds_per_unit.push_back((end->earlier - start->earlier).value() / number);
    }
    return ++rows < kRowsToSample;
  });
  if (numbers.empty()) return;
  if (const auto unit = seconds_per_unit.empty() ? std::nullopt : unit_near(Seconds(quantile(seconds_per_unit, 0.5)))) {
    if (unit->first == kSecond) return;
    duration_unit_ = unit->first;
    return source_.out.warn(
        fmt::format("durations with no unit were read as {}, which the start and end times show", unit->second));
  }
  const TimeNotation notation = times_.notation();
  if (!layout_.time_unit(arrival_) && (notation == TimeNotation::kDayNumber || notation == TimeNotation::kUnixFraction))
    ask_for_units(field);
  const bool has_fractions = std::ranges::any_of(numbers, [](double number) { return number != std::floor(number); });
  if (field == Field::kRuntime && notation != TimeNotation::kOwnClock && has_fractions &&
      std::ranges::max(numbers) < kShortestRuntime) {
    source_.out.fail(fmt::format(
        "run times such as {:g} are too short for seconds. Give their unit: --map runtime={}:d for a spreadsheet's "
        "days, or :h, :min or :s (\"map\" in a plan).",
        numbers.front(), printable(layout_.header[layout_.columns[field].value_or(Column{}).index])));
  }
}

void CsvTimes::ask_for_units(Field duration) const {
  const auto name = [&](Field field) {
    return printable(layout_.header[layout_.columns[field].value_or(Column{}).index]);
  };
  double first = 0;
  scan_rows(source_, layout_, [&](const CsvRow& row) {
    first = source_.cells.number(layout_.cell(row, arrival_)).value_or(0);
    return notation_of(first) != times_.notation();
  });
  source_.out.fail(fmt::format(
      "the times look like {0}, so the unit of the column {1} is in doubt. Give the units, as in --map {2}={3}:{4} "
      "--map {5}={1}:{4}, or :s for seconds (\"map\" in a plan).",
      times_.notation() == TimeNotation::kDayNumber ? "dates in a spreadsheet's day numbers"
                                                    : "dates in fractions of a second since 1970",
      name(duration), name_of(arrival_), name(arrival_), unit_of_times(first), name_of(duration)));
}

bool CsvTimes::is_unset(std::string_view text) const {
  return is_blank(text) || ((text == "0" || text == "0.0") && times_.notation() != TimeNotation::kOwnClock);
}

std::optional<Moment> CsvTimes::moment(std::string_view text, Field field) const {
  const auto time = times_.read(text, layout_.time_unit(field));
  if (time && time->earlier > Seconds(1e10) && !layout_.time_unit(field)) {
    source_.out.fail(
        fmt::format("{} is too large for a time in seconds. Give the column's unit, as in --map {}=COLUMN:ms "
                    "or :us (\"map\" in a plan).",
                    in_quotes(text), name_of(field)));
  }
  return time;
}

std::optional<Seconds> CsvTimes::duration(std::string_view text, Field field) const {
  const auto unit = layout_.time_unit(field);
  const auto time = source_.cells.duration(text, unit ? unit : duration_unit_);
  if (time) return time;
  if (std::ranges::count(text, ':') == 1 && source_.cells.duration(text, kHour)) {
    source_.out.fail(
        fmt::format("{} may start with hours or with minutes. Say which, as in --map {}=COLUMN:h or :min "
                    "(\"map\" in a plan).",
                    in_quotes(text), name_of(field)));
  }
  if (const auto date = parse_date(text); date && (date->year == 1899 || date->year == 1900)) {
    source_.out.fail(
        fmt::format("{} is a duration that was saved as a date, and spreadsheets differ in the day from which they "
                    "count. Format the column as [h]:mm:ss, and save the file again.",
                    in_quotes(text)));
  }
  return std::nullopt;
}

}  // namespace rackcast::readers
