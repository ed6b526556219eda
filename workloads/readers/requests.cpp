#include "workloads/readers/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/csv_columns.hpp"
#include "workloads/readers/fields.hpp"
#include "workloads/readers/gzip.hpp"
#include "workloads/readers/rows.hpp"
#include "workloads/readers/time_column.hpp"

namespace rackcast {
namespace {

constexpr int kMostTokens = 10'000'000;
using Names = std::vector<std::string>;

constexpr const char* kInvalidTime = "this is not a valid time. Write seconds, or a date as in 2026-12-25 14:00:00.";

/// The times of a file's requests, as it writes them.
struct WrittenArrivals {
  std::vector<std::string> times;
  std::optional<Seconds> stated_unit;
  Seconds own_clock_unit = kSecond;         ///< of times that are no dates, if no unit is stated
  std::function<void(std::size_t)> refuse;  ///< throws the error for the time at an index
};

/// Returns whether the times must be read again. A request trace has no options, so an ambiguity has other advice than
/// in a job trace. The order of day and month does not matter within one day.
bool settle_arrivals(readers::CellReader& cells, const std::vector<ServedRequest>& requests, std::string_view text,
                     const std::string& file) {
  try {
    return cells.settle(text, file);
  } catch (const InputError& error) {
    const auto [first, last] = std::ranges::minmax(requests, {}, &ServedRequest::arrival);
    if (cells.saw_dates() && last.arrival - first.arrival < kDay) return false;
    const std::string_view message = error.what();
    throw InputError(fmt::format("{} Write dates as in 2026-12-25, and numbers with a decimal point only.",
                                 message.substr(0, message.rfind(" Give the "))));
  }
}

void read_arrivals(const WrittenArrivals& written, std::vector<ServedRequest>& requests, std::string_view text,
                   const std::string& file) {
  readers::CellReader cells({});
  std::size_t first_invalid = 0;
  do {
    readers::TimeColumn column(cells, written.stated_unit);
    for (auto time = written.times.begin(); time != written.times.end() && column.observe(*time);) ++time;
    if (const auto complaint = column.complaint()) throw InputError(file, *complaint);
    auto unit = written.stated_unit;
    if (!unit && column.notation() == readers::TimeNotation::kOwnClock) unit = written.own_clock_unit;
    first_invalid = requests.size();
    for (std::size_t index = 0; index < requests.size(); ++index) {
      const auto moment = column.read(written.times[index], unit);
      if (!moment) first_invalid = std::min(first_invalid, index);
      requests[index].arrival = moment.value_or(Moment{}).earlier;
    }
  } while (settle_arrivals(cells, requests, text, file));
  if (first_invalid < requests.size()) written.refuse(first_invalid);
}

std::vector<ServedRequest> read_json_lines(std::string_view text, const std::string& file) {
  std::vector<ServedRequest> requests;
  std::vector<std::size_t> line_numbers;
  const auto refuse = [&](std::size_t index) {
    throw InputError(fmt::format("{}: line {}: timestamp", file, line_numbers[index]), kInvalidTime);
  };
  WrittenArrivals written{.own_clock_unit = kSecond / 1000, .refuse = refuse};
  for (readers::Lines lines(text); lines.next();) {
    if (trimmed(lines.line()).empty()) continue;
    const JsonField entry = JsonField::parse(lines.line(), fmt::format("{}: line {}", file, lines.number()));
    const JsonField time = entry.at("timestamp");
    written.times.push_back(time.is_text() ? time.text() : fmt::format("{:.6f}", time.number(0, 1e19)));
    requests.push_back(
        {{}, entry.at("input_length").integer(0, kMostTokens), entry.at("output_length").integer(0, kMostTokens)});
    line_numbers.push_back(lines.number());
  }
  read_arrivals(written, requests, text, file);
  return requests;
}

std::string column_among(const FieldTable& table, const Names& names, const std::string& file) {
  for (const std::string& heading : table.header) {
    if (std::ranges::count(names, readers::column_key(heading), readers::column_key) > 0) return field_name(heading);
  }
  throw InputError(file, fmt::format("there is no column {}. Add one, or rename it.", listed(names, "or")));
}

/// Returns the heading of the arrival times. It may have a unit, and any name that a table of jobs may use.
const std::string& time_heading(const FieldTable& table, const std::string& file) {
  const Names names{"timestamp", "time", "arrival", "arrivedat", "requesttime"};
  for (const std::string& heading : table.header) {
    if (std::ranges::count(names, readers::split_time_unit(heading).first) > 0) return heading;
  }
  const auto column = readers::CsvColumns(table.header, {})[readers::Field::kSubmit];
  if (!column) throw InputError(file, "there is no column timestamp, time or arrival. Add one, or rename it.");
  return table.header[column->index];
}

std::vector<ServedRequest> read_table(std::string_view text, const std::string& file) {
  const Names inputs{"input_tokens", "context_tokens", "prompt_tokens", "request_tokens", "input_length"};
  Names landmarks{"timestamp", "time", "arrival", "contexttokens"};
  landmarks.insert(landmarks.end(), inputs.begin(), inputs.end());
  const FieldTable table = parse_table(text, file, landmarks);
  const std::string& heading = time_heading(table, file);
  const std::string time = field_name(heading);
  const std::string input = column_among(table, inputs, file);
  const std::string output = column_among(
      table, {"output_tokens", "generated_tokens", "completion_tokens", "response_tokens", "output_length"}, file);
  WrittenArrivals written{.refuse = [&](std::size_t index) { table.rows[index].fail(time, kInvalidTime); }};
  if (const auto unit = readers::split_time_unit(heading).second) written.stated_unit = Seconds(*unit);
  std::vector<ServedRequest> requests;
  for (const Fields& row : table.rows) {
    written.times.push_back(row.needed_text(time));
    requests.push_back({{}, row.needed_integer(input, 0, kMostTokens), row.needed_integer(output, 0, kMostTokens)});
  }
  read_arrivals(written, requests, text, file);
  return requests;
}

}  // namespace

std::vector<ServedRequest> read_requests(const std::filesystem::path& file, double factor) {
  const std::string text = decode_text(readers::read_bytes(file));
  auto requests =
      trimmed(text).starts_with('{') ? read_json_lines(text, file.string()) : read_table(text, file.string());
  std::ranges::stable_sort(requests, {}, &ServedRequest::arrival);
  const Seconds first = requests.front().arrival;
  if (requests.back().arrival == first)
    throw InputError(file.string(),
                     "all its requests arrive at one moment, so the trace has no rate. Use a longer trace.");
  // Even an empty prompt or answer takes an iteration.
  for (ServedRequest& request : requests)
    request = {(request.arrival - first) / factor, std::max(1, request.input_tokens),
               std::max(1, request.output_tokens)};
  return requests;
}

}  // namespace rackcast
