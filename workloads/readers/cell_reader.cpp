#include "workloads/readers/cell_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/date_parser.hpp"

namespace rackcast::readers {
namespace {

/// Returns whether `mark` could be a thousands separator in `whole`, the part of a number before its decimal mark.
bool groups_thousands(std::string_view whole, char mark) {
  if (whole.starts_with('-')) whole.remove_prefix(1);
  const auto groups = split(whole, mark);
  return !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
         std::all_of(groups.begin() + 1, groups.end(), [](std::string_view group) { return group.size() == 3; });
}

/// Removes the spaces and apostrophes that are used as thousands separators, and any leading plus sign.
std::string without_spacing(std::string_view text) {
  std::string plain(text);
  for (const std::string_view gap : {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99", "'"}) {
    for (auto at = plain.find(gap); at != std::string::npos; at = plain.find(gap)) plain.replace(at, gap.size(), " ");
  }
  plain = std::string(trimmed(plain));
  if (groups_thousands(std::string_view(plain).substr(0, plain.find_first_of(".,")), ' ')) std::erase(plain, ' ');
  if (plain.starts_with('+')) plain.erase(0, 1);
  return plain;
}

std::optional<Seconds> unit_named(std::string_view word) {
  static constexpr std::array<std::pair<std::string_view, Seconds>, 5> kUnits{{{" ms ", kSecond / 1000},
                                                                               {" s sec secs second seconds ", kSecond},
                                                                               {" m min mins minute minutes ", kMinute},
                                                                               {" h hr hrs hour hours ", kHour},
                                                                               {" d day days ", kDay}}};
  for (const auto& [names, unit] : kUnits) {
    if (contains(names, ' ' + lowercase(word) + ' ')) return unit;
  }
  return std::nullopt;
}

std::optional<Seconds> clock_duration(std::string_view text, std::optional<Seconds> unit) {
  std::string plain(text);
  std::ranges::replace(plain, ',', '.');
  const auto parts = split(plain, ':');
  if (parts.size() > 3 || (parts.size() == 2 && unit != kHour && unit != kMinute)) return std::nullopt;
  Seconds step = parts.size() == 2 ? unit.value_or(kHour) : kHour;
  Seconds total;
  for (const auto part : parts) {
    const auto value = to_number(part);
    if (!value || *value < 0) return std::nullopt;
    total += *value * step;
    step = step / 60;
  }
  return total;
}

/// Parses a duration that a spreadsheet has formatted as a time of day.
std::optional<Seconds> twelve_hour_duration(std::string_view text) {
  const auto written =
      text.ends_with('M') && contains(text, ":") ? parse_date("1970-01-01 " + std::string(text)) : std::nullopt;
  return written ? std::optional(written->time_of_day) : std::nullopt;
}

/// Rewrites ISO 8601's "P1DT2H30M" as "1D 2H30M". Months have no fixed length, so it returns nullopt for them.
std::optional<std::string> iso_duration_in_words(std::string_view text) {
  if (!text.starts_with('P') || text.size() < 3) return std::nullopt;
  const auto [date, time] = split_once(text.substr(1), 'T');
  return contains(date, "M") ? std::nullopt
                             : std::optional(std::string(date) + (date.empty() ? "" : " ") + std::string(time));
}

std::size_t line_of(std::string_view text, std::string_view cell) {
  return static_cast<std::size_t>(std::ranges::count(text.substr(0, text.find(cell)), '\n')) + 1;
}

}  // namespace

bool is_blank(std::string_view text) {
  if (text.empty()) return true;
  if (is_digit(text.back()) || text.size() > 7) return false;
  return contains(" none unknown n/a #n/a na null nan nat - ", ' ' + lowercase(text) + ' ');
}

CellReader::CellReader(const ReadOptions& options) : zone_(options.time_zone.value_or("UTC")) {
  const auto answer = [](const std::optional<std::string>& given, const char* kind, const char* first,
                         const char* second) {
    if (given && given != first && given != second) throw InputError(unknown(kind, *given, {first, second}));
    return Ambiguity{.settled = given.has_value(), .use_second = given == second};
  };
  month_first_ = answer(options.date_order, "date order", "dmy", "mdy");
  decimal_comma_ = answer(options.decimal_mark, "decimal mark", "point", "comma");
}

std::optional<double> CellReader::number(std::string_view text) {
  const auto mark = std::ranges::find_if(text, [](char c) { return c == '.' || c == ':'; });
  if (text.empty() || (mark != text.end() && *mark == ':')) return std::nullopt;
  const auto plain = mark == text.end() ? to_number(text) : std::nullopt;
  return plain ? plain : number_with_marks(text);
}

std::optional<double> CellReader::number_with_marks(std::string_view text) {
  if (text.find(':') != std::string_view::npos) return std::nullopt;
  std::string plain = without_spacing(text);
  const std::size_t last = plain.find_last_of(".,");
  if (last == std::string::npos) return to_number(plain);

  const char mark = plain[last];
  const char other = mark == ',' ? '.' : ',';
  const bool may_group = groups_thousands(plain, mark) && plain.find(other) == std::string::npos;
  const bool may_be_decimal = plain.find(mark) == last;
  const bool ambiguous = may_group && may_be_decimal;
  const bool is_decimal = ambiguous ? decimal_comma_.use_second == (mark == ',') : may_be_decimal;
  if (is_decimal ? plain.find(other) != std::string::npos && !groups_thousands(plain.substr(0, last), other)
                 : !may_group) {
    return std::nullopt;
  }
  std::erase(plain, is_decimal ? other : mark);
  std::ranges::replace(plain, ',', '.');
  const auto value = to_number(plain);
  if (value && !ambiguous)
    (is_decimal == (mark == ',') ? decimal_comma_.seen_second : decimal_comma_.seen_first) = true;
  if (value && ambiguous && (mark == ',' || points_are_ambiguous_) && decimal_comma_.ambiguous_cell.empty()) {
    decimal_comma_.ambiguous_cell = text;
  }
  return value;
}

std::optional<Seconds> CellReader::duration(std::string_view text, std::optional<Seconds> unit) {
  if (const auto value = number(text)) return *value * unit.value_or(kSecond);
  if (const auto words = iso_duration_in_words(text)) return duration_in_words(*words);
  if (const auto time_of_day = twelve_hour_duration(text)) return time_of_day;
  if (std::ranges::any_of(text, is_letter)) return duration_in_words(text);
  if (text.find(':') == std::string_view::npos) return std::nullopt;
  const auto [days, time] = split_once(text, text.find('.') < text.find(':') ? '.' : '-');
  if (time.empty()) return clock_duration(text, unit);
  const auto whole_days = to_number(days);
  const auto rest = clock_duration(time, kHour);
  return whole_days && rest ? std::optional(*whole_days * kDay + *rest) : std::nullopt;
}

std::optional<Seconds> CellReader::duration_in_words(std::string_view text) {
  Seconds total;
  while (!text.empty()) {
    const auto word = std::ranges::find_if(text, is_letter);
    if (word == text.end()) {
      const auto rest = clock_duration(text, std::nullopt);
      return rest && contains(text, ":") ? std::optional(total + *rest) : std::nullopt;
    }
    const auto after = std::find_if_not(word, text.end(), is_letter);
    const auto amount = number(trimmed({text.begin(), word}));
    const auto unit = unit_named({word, after});
    if (!amount || !unit) return std::nullopt;
    total += *amount * *unit;
    text = {std::find_if(after, text.end(), [](char c) { return c != ' ' && c != ','; }), text.end()};
  }
  return total;
}

std::optional<Moment> CellReader::moment(std::string_view text, std::optional<Seconds> unit) {
  auto written = parse_plain_iso_time(text);
  if (const auto value = written ? std::nullopt : number(text)) {
    // Dividing keeps whole seconds exact where multiplying by a millionth would not.
    const Seconds step = unit.value_or(kSecond);
    const Seconds time = step < kSecond ? Seconds(*value / std::round(kSecond / step)) : *value * step;
    return Moment{time, time};
  }
  if (!written) written = parse_date(text);
  if (!written) return std::nullopt;
  if (written->order_unknown) {
    month_first_.seen_first |= written->day > 12 && written->month <= 12;
    month_first_.seen_second |= written->month > 12 && written->day <= 12;
    if (written->day != written->month && month_first_.ambiguous_cell.empty()) month_first_.ambiguous_cell = text;
    if (month_first_.use_second) std::swap(written->day, written->month);
  }
  const auto wall_clock = written->wall_clock();
  if (!wall_clock) return std::nullopt;
  saw_dates_ = true;
  if (const auto offset = written->utc_offset) return Moment{*wall_clock - *offset, *wall_clock - *offset};
  return local_moment(*wall_clock);
}

Moment CellReader::local_moment(Seconds wall_clock) {
  saw_dates_ = true;
  return zone_.to_unix(wall_clock);
}

std::optional<bool> CellReader::Ambiguity::decide() {
  if (settled || ambiguous_cell.empty()) return false;
  if (seen_first == seen_second) return std::nullopt;
  settled = true;
  use_second = seen_second;
  return use_second;
}

bool CellReader::settle(std::string_view text, const std::string& file) {
  const auto ask = [&](Ambiguity& ambiguity, std::string_view what) {
    const auto changed = ambiguity.decide();
    if (changed) return *changed;
    throw InputError(fmt::format("{}: line {}", file, line_of(text, ambiguity.ambiguous_cell)),
                     fmt::format("{} {}", in_quotes(ambiguity.ambiguous_cell), what));
  };
  const bool dates = ask(month_first_,
                         "may have the day or the month first, and the other dates do not show which. Give the date "
                         "order: --date-order dmy or --date-order mdy (\"date_order\" in a plan).");
  const bool numbers = ask(decimal_comma_,
                           "may hold decimals or thousands, and the other numbers do not show which. Give the decimal "
                           "mark: --decimal-mark point or --decimal-mark comma (\"decimal_mark\" in a plan).");
  return dates || numbers;
}

}  // namespace rackcast::readers
