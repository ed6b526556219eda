#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace rackcast {

enum class Severity : std::uint8_t {
  kNote,       ///< helps to read the result
  kWarning,    ///< may make the result wrong or the choice poor
  kViolation,  ///< breaks a limit, so the candidate cannot be chosen
};

/// A fact that a model has found and that a person should know. Models fill in everything but `text`, which
/// simcore/reports/ writes from the code and the arguments. Logic may depend on the code, and never on the text.
struct Finding {
  using Argument = std::variant<double, std::string, std::vector<std::string>>;

  std::string code;  ///< lower case with hyphens, such as "over-budget"; it never changes once released
  Severity severity = Severity::kWarning;
  std::string path;                           ///< the plan key that it concerns, such as "site.max_it_kw"; may be empty
  std::map<std::string, Argument> arguments;  ///< named with their units, such as "limit_kw"
  std::string text;
  std::optional<double> at_stake;  ///< the money that it puts in doubt, in the plan's currency, where that is known

  // Each accessor throws std::exception if the argument is missing or has another type.
  [[nodiscard]] double number(const std::string& name) const;
  [[nodiscard]] const std::string& word(const std::string& name) const;
  [[nodiscard]] const std::vector<std::string>& words(const std::string& name) const;

  bool operator==(const Finding&) const = default;
};

/// Returns the first finding with that code, or null if there is none.
[[nodiscard]] const Finding* find_code(const std::vector<Finding>& findings, std::string_view code);

}  // namespace rackcast
