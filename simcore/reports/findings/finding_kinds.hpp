#pragma once

#include <string>
#include <string_view>

#include "hardware_db/support/finding.hpp"

namespace rackcast {

/// How the ranked list presents the findings with one code.
struct FindingKind {
  std::string_view code;
  std::string_view title;
  /// The plan key to look at, if the finding's own is missing or is a whole section. A path that starts with a point
  /// is a key of the option concerned.
  std::string_view path;
  std::string_view merges_with;  ///< another code that has the same cause
};

/// Returns the kind that has this code, or null.
[[nodiscard]] const FindingKind* finding_kind(std::string_view code);

/// Returns a title of at most 60 characters. For a code that has no kind, it is made from the words of the code.
[[nodiscard]] std::string title_of(const Finding& finding);

}  // namespace rackcast
