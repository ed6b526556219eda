#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hardware_db/support/units.hpp"

namespace rackcast {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
[[nodiscard]] constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

[[nodiscard]] std::string_view trimmed(std::string_view text);
/// ASCII only, whatever the locale.
[[nodiscard]] std::string lowercase(std::string_view text);
/// Empty pieces are kept.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
/// The text before and after the first separator. The second is empty where there is none.
[[nodiscard]] std::pair<std::string_view, std::string_view> split_once(std::string_view text, char separator);
/// A finite number written the C way and filling the whole text.
[[nodiscard]] std::optional<double> to_number(std::string_view text);

/// The text with its control characters replaced, so that it cannot steer a terminal or break a line.
[[nodiscard]] std::string printable(std::string_view text);
/// User text for a message: printable, shortened and in double quotes.
[[nodiscard]] std::string in_quotes(std::string_view text);
/// "a, b and c"
[[nodiscard]] std::string listed(const std::vector<std::string>& words, std::string_view conjunction);
/// "1,234,567.8"
[[nodiscard]] std::string grouped(double number, int decimals = 0);
/// "1 job", "1,200 jobs"
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
/// "43%"
[[nodiscard]] std::string percent(double share);
/// "45 s", "12 min", "3.4 h", "9.1 days"
[[nodiscard]] std::string in_words(Seconds time);

}  // namespace rackcast
