#include "hardware_db/support/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

/// Returns the Damerau-Levenshtein distance (optimal string alignment): swapping two adjacent letters is one edit.
std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

InputError::InputError(std::string_view place, std::string_view cause_and_fix)
    : std::runtime_error(fmt::format("{}: {}", place, cause_and_fix)) {}

int exit_status(const std::exception& error) {
  return dynamic_cast<const InputError*>(&error) != nullptr && dynamic_cast<const DiskError*>(&error) == nullptr ? 2
                                                                                                                 : 1;
}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  const std::string typed = lowercase(word.substr(0, 100));
  std::size_t best = std::max<std::size_t>(1, typed.size() / 3);
  std::vector<std::string> nearest;
  for (const auto& name : known) {
    const std::string candidate = lowercase(name);
    std::size_t distance = edit_distance(typed, candidate);
    if (typed.size() > 1 && (candidate.starts_with(typed) || candidate.ends_with(typed))) {
      distance = std::min<std::size_t>(distance, 1);
    }
    if (distance < best) nearest.clear();
    if (distance <= best) {
      best = distance;
      nearest.push_back(name);
    }
  }
  if (!nearest.empty()) return fmt::format("Did you mean {}?", listed(nearest, "or"));
  return known.empty() ? "None is defined." : fmt::format("Use one of {}.", listed(known, "or"));
}

std::string unknown(std::string_view kind, std::string_view word, const std::vector<std::string>& known) {
  return fmt::format("unknown {} {}. {}", kind, in_quotes(word), suggest(word, known));
}

}  // namespace rackcast
