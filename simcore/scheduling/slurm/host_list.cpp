#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/scheduling/slurm/inventory.hpp"

namespace rackcast {
namespace {

[[noreturn]] void refuse(std::string_view list) {
  throw InputError(
      fmt::format("{} is not a list of at most 200,000 hosts. Write ranges as in gpu[01-08,12].", in_quotes(list)));
}

/// "01-03,7" gives 01, 02, 03 and 7.
std::vector<std::string> expand_ranges(std::string_view ranges, std::string_view list) {
  std::vector<std::string> numbers;
  for (const auto range : split(ranges, ',')) {
    const auto [from, to] = contains(range, "-") ? split_once(range, '-') : std::pair(range, range);
    const auto is_number = [](std::string_view text) {
      return !text.empty() && text.size() < 10 && std::ranges::all_of(text, is_digit);
    };
    if (!is_number(from) || !is_number(to)) refuse(list);
    const auto first = static_cast<std::size_t>(to_number(from).value_or(0));
    const auto last = static_cast<std::size_t>(to_number(to).value_or(0));
    if (last < first || numbers.size() + last - first > limit::kSlurmNodes) refuse(list);
    for (std::size_t number = first; number <= last; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, from.size()));
  }
  return numbers;
}

}  // namespace

std::vector<std::string> expand_host_list(std::string_view list) {
  std::vector<std::string> hosts;
  std::vector<std::string> stems{""};
  for (std::size_t at = 0; at <= list.size(); ++at) {
    if (at == list.size() || list[at] == ',' || list[at] == ' ') {
      if (!stems.front().empty()) hosts.insert(hosts.end(), stems.begin(), stems.end());
      stems = {""};
    } else if (list[at] == '[') {
      const std::size_t close = list.find(']', at);
      if (close == std::string_view::npos) refuse(list);
      const auto numbers = expand_ranges(list.substr(at + 1, close - at - 1), list);
      if (hosts.size() + stems.size() * numbers.size() > limit::kSlurmNodes) refuse(list);
      std::vector<std::string> longer;
      for (const auto& stem : stems) {
        for (const auto& number : numbers) longer.push_back(stem + number);
      }
      stems = std::move(longer);
      at = close;
    } else {
      for (auto& stem : stems) stem += list[at];
    }
  }
  return hosts;
}

std::string slurm::compress_host_list(const std::vector<std::string>& hosts) {
  std::map<std::pair<std::string, std::size_t>, std::set<int>> numbers_by_stem;  // by the stem and the number of digits
  for (const std::string& host : hosts) {
    const std::size_t digits = std::min<std::size_t>(9, host.size() - (host.find_last_not_of("0123456789") + 1));
    const std::size_t stem = host.size() - digits;
    numbers_by_stem[{host.substr(0, stem), digits}].insert(static_cast<int>(to_number(host.substr(stem)).value_or(0)));
  }
  std::string list;
  for (const auto& [key, numbers] : numbers_by_stem) {
    const auto& [stem, digits] = key;
    std::string ranges;
    for (const int number : numbers) {
      const bool continues = numbers.contains(number - 1);
      if (digits == 0 || (continues && numbers.contains(number + 1))) continue;
      if (!ranges.empty()) ranges += continues ? '-' : ',';
      ranges += fmt::format("{:0{}}", number, digits);
    }
    list += fmt::format("{}{}{}", list.empty() ? "" : ",", stem, numbers.size() > 1 ? '[' + ranges + ']' : ranges);
  }
  return list;
}

}  // namespace rackcast
