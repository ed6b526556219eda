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

/// Returns the text without leading and trailing spaces, tabs and line breaks.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// Converts ASCII letters to lower case, independently of the locale.
[[nodiscard]] std::string lowercase(std::string_view text);
/// Splits the text at every separator, keeping empty pieces.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
/// Returns the text before and after the first separator. The second part is empty if there is no separator.
[[nodiscard]] std::pair<std::string_view, std::string_view> split_once(std::string_view text, char separator);
/// Parses the whole text as a finite number in the C locale's notation. Returns nullopt for anything else.
[[nodiscard]] std::optional<double> to_number(std::string_view text);

/// Replaces control characters, so that the text cannot send terminal escape codes or break a line.
[[nodiscard]] std::string printable(std::string_view text);
/// Quotes user input for a message: makes it printable, truncates it to 100 bytes and adds double quotes.
[[nodiscard]] std::string in_quotes(std::string_view text);
/// Joins words into a list such as "a, b and c".
[[nodiscard]] std::string listed(const std::vector<std::string>& words, std::string_view conjunction);
/// Formats a number with thousands separators, such as "1,234,567.8".
[[nodiscard]] std::string grouped(double number, int decimals = 0);
/// Formats a count with its noun, adding "s" for the plural: "1 job", "1,200 jobs".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
/// Formats a fraction as a percentage, such as "43%" for 0.43. Values below 1% get one decimal.
[[nodiscard]] std::string percent(double share);
/// Formats a duration in a suitable unit: "45 s", "12 min", "3.4 h" or "9.1 days".
[[nodiscard]] std::string in_words(Seconds time);

}  // namespace rackcast
