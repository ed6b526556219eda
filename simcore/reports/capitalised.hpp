#pragma once

#include <cctype>
#include <string>

namespace rackcast {

/// Returns the text with its first letter in upper case.
[[nodiscard]] inline std::string capitalised(std::string text) {
  if (!text.empty()) text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text;
}

}  // namespace rackcast
