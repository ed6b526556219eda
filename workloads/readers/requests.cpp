#include "workloads/readers/requests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/cell_reader.hpp"
#include "workloads/readers/fields.hpp"
#include "workloads/readers/gzip.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast {
namespace {

constexpr int kMostTokens = 10'000'000;
using Names = std::vector<std::string>;

std::vector<ServedRequest> read_json_lines(std::string_view text, const std::string& file) {
  std::vector<ServedRequest> requests;
  for (readers::Lines lines(text); lines.next();) {
    if (trimmed(lines.line()).empty()) continue;
    const JsonField entry = JsonField::parse(lines.line(), fmt::format("{}: line {}", file, lines.number()));
    requests.push_back({Seconds(entry.at("timestamp").number(0) / 1000),
                        entry.at("input_length").integer(0, kMostTokens),
                        entry.at("output_length").integer(0, kMostTokens)});
  }
  return requests;
}

std::string column_among(const FieldTable& table, const Names& names, const std::string& file) {
  for (const std::string& heading : table.header) {
    if (std::ranges::count(names, readers::column_key(heading), readers::column_key) > 0) return field_name(heading);
  }
  throw InputError(file, fmt::format("there is no column {}. Add one, or rename it.", listed(names, "or")));
}

std::vector<ServedRequest> read_table(std::string_view text, const std::string& file) {
  const Names times{"timestamp", "time", "arrival"};
  const FieldTable table = parse_table(text, file, times);
  const std::string time = column_among(table, times, file);
  const std::string input =
      column_among(table, {"input_tokens", "context_tokens", "prompt_tokens", "request_tokens", "input_length"}, file);
  const std::string output = column_among(
      table, {"output_tokens", "generated_tokens", "completion_tokens", "response_tokens", "output_length"}, file);
  readers::CellReader cells({});
  std::vector<ServedRequest> requests;
  do {
    requests.clear();
    for (const Fields& row : table.rows) {
      const auto moment = cells.moment(row.needed_text(time), kSecond);
      if (!moment) row.fail(time, "this is not a valid time. Write seconds, or a date as in 2026-12-25 14:00:00.");
      requests.push_back(
          {moment->earlier, row.needed_integer(input, 0, kMostTokens), row.needed_integer(output, 0, kMostTokens)});
    }
  } while (cells.settle(text, file));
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
