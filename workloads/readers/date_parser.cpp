#include "workloads/readers/date_parser.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "hardware_db/support/text.hpp"

namespace rackcast::readers {
namespace {

class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  std::optional<WrittenTime> scan() {
    if (!scan_compact_date()) return std::nullopt;
    while (!rest_.empty()) {
      const char next = rest_.front();
      bool understood = true;
      if (is_digit(next)) {
        understood = scan_number();
      } else if (is_letter(next)) {
        understood = scan_word();
      } else if (has_time_ && (next == '+' || next == '-') && count_ == 3) {
        understood = scan_offset();
      } else if (rest_.starts_with("\xe2\x80\xaf") || rest_.starts_with("\xc2\xa0")) {  // no-break spaces
        rest_.remove_prefix(next == '\xc2' ? 2 : 3);
      } else {
        understood = contains(" ,-/.", rest_.substr(0, 1));
        dotted_ = dotted_ || (next == '.' && count_ == 1);
        rest_.remove_prefix(1);
      }
      if (!understood) return std::nullopt;
    }
    return count_ == 3 && arrange() ? std::optional(time_) : std::nullopt;
  }

 private:
  struct Part {
    int value = 0;
    std::size_t digits = 0;  ///< 0 for the name of a month
  };

  Part take_digits(std::size_t most = 9) {
    Part part;
    for (; !rest_.empty() && is_digit(rest_.front()) && part.digits < most; rest_.remove_prefix(1), ++part.digits) {
      part.value = part.value * 10 + (rest_.front() - '0');
    }
    return part;
  }

  bool take(char c) {
    const bool found = rest_.starts_with(c);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  bool add(Part part) {
    if (count_ == 3) return false;
    parts_.at(count_++) = part;
    return true;
  }

  [[nodiscard]] std::size_t leading_digits() const {
    return static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_digit) - rest_.begin());
  }

  /// Takes a leading YYYYMMDD, and any HH, HHMM or HHMMSS after it. Returns false if that time is impossible.
  bool scan_compact_date() {
    if (leading_digits() < 8) return true;
    for (const std::size_t width : {4U, 2U, 2U}) add(take_digits(width));
    if (rest_.find_first_of("T _-") == 0) rest_.remove_prefix(1);
    const std::size_t digits = leading_digits();
    if (digits == 0 || rest_.substr(digits).starts_with(':')) return true;
    const int hours = take_digits(2).value;
    const int minutes = take_digits(2).value;
    const int seconds = take_digits(2).value;
    time_.time_of_day = hours * kHour + minutes * kMinute + Seconds(seconds + take_fraction());
    has_time_ = true;
    return digits % 2 == 0 && digits <= 6 && hours < 24 && minutes < 60 && seconds <= 60;
  }

  double take_fraction() {
    double fraction = 0;
    if (rest_.size() < 2 || !is_digit(rest_[1]) || !(take('.') || take(','))) return 0;
    for (double scale = 0.1; !rest_.empty() && is_digit(rest_.front()); rest_.remove_prefix(1)) {
      fraction += scale * (rest_.front() - '0');
      scale /= 10;
    }
    return fraction;
  }

  bool scan_number() {
    const Part first = take_digits();
    if (!take(':')) return first.digits <= 4 && add(first);
    const Part minutes = take_digits();
    double seconds = 0;
    if (take(':')) {
      seconds = take_digits().value;
      seconds += take_fraction();
    }
    time_.time_of_day = first.value * kHour + minutes.value * kMinute + Seconds(seconds);
    return !std::exchange(has_time_, true) && first.value <= 24 && minutes.digits == 2 && minutes.value < 60 &&
           seconds < 61;
  }

  bool scan_offset() {
    const double sign = rest_.front() == '-' ? -1 : 1;
    rest_.remove_prefix(1);
    const Part first = take_digits();
    const int hours = first.digits > 2 ? first.value / 100 : first.value;
    const int minutes = take(':') ? take_digits().value : first.value - (first.digits > 2 ? hours * 100 : hours);
    time_.utc_offset = sign * (hours * kHour + minutes * kMinute);
    return first.digits > 0 && hours <= 14 && minutes < 60;
  }

  bool scan_word() {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
    const std::string word = lowercase(rest_.substr(0, length));
    rest_.remove_prefix(length);
    if (word == "z" || word == "utc" || word == "gmt") {
      time_.utc_offset = Seconds{};
      return true;
    }
    if (word == "am" || word == "pm") {
      if (time_.time_of_day >= 13 * kHour) return false;
      if (time_.time_of_day >= 12 * kHour) time_.time_of_day -= 12 * kHour;
      if (word == "pm") time_.time_of_day += 12 * kHour;
      return has_time_;
    }
    if (word == "t" || word == "at" || word == "st" || word == "nd" || word == "rd" || word == "th") return true;
    const std::string stem = word.substr(0, 3) + ' ';
    const std::size_t month = std::string_view("jan feb mar apr may jun jul aug sep oct nov dec ").find(stem);
    if (word.size() >= 3 && month != std::string_view::npos) return add({static_cast<int>(month / 4) + 1, 0});
    return word.size() >= 3 && contains("mon tue wed thu fri sat sun ", stem);
  }

  bool arrange() {
    const auto [first, second, third] = parts_;
    if (first.digits == 4) {
      time_.year = first.value, time_.month = second.value, time_.day = third.value;
      return true;
    }
    const int century = third.value < 70 ? 2000 : 1900;
    time_.year = third.value + (third.digits == 2 ? century : 0);
    time_.month = first.digits == 0 ? first.value : second.value;
    time_.day = first.digits == 0 ? second.value : first.value;
    time_.order_unknown = first.digits > 0 && second.digits > 0 && !dotted_;  // no country writes month.day.year
    return third.digits == 2 || third.digits == 4;
  }

  std::string_view rest_;
  std::array<Part, 3> parts_{};
  std::size_t count_ = 0;
  bool has_time_ = false;
  bool dotted_ = false;
  WrittenTime time_;
};

}  // namespace

std::optional<WrittenTime> parse_plain_iso_time(std::string_view text) {
  constexpr std::string_view kPattern = "0000-00-00T00:00:00";
  if (text.size() != kPattern.size()) return std::nullopt;
  for (std::size_t at = 0; at < kPattern.size(); ++at) {
    const bool fits = kPattern[at] == '0' ? is_digit(text[at]) : text[at] == kPattern[at];
    if (!fits && (kPattern[at] != 'T' || text[at] != ' ')) return std::nullopt;
  }
  const auto pair_at = [text](std::size_t at) { return 10 * (text[at] - '0') + (text[at + 1] - '0'); };
  if (pair_at(11) > 23 || pair_at(14) > 59 || pair_at(17) > 59) return std::nullopt;
  return WrittenTime{.year = 100 * pair_at(0) + pair_at(2),
                     .month = pair_at(5),
                     .day = pair_at(8),
                     .time_of_day = Seconds(3600 * pair_at(11) + 60 * pair_at(14) + pair_at(17))};
}

std::optional<Seconds> WrittenTime::wall_clock() const {
  if (month > 12 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) * kDay + time_of_day;
}

std::optional<WrittenTime> parse_date(std::string_view text) { return DateScanner(text).scan(); }

}  // namespace rackcast::readers
