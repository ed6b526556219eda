#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hardware_db/support/finding.hpp"

namespace rackcast {

/// Says how to put the findings with one code into words. Each report lists those of the model that it presents.
struct Sentence {
  std::string_view code;
  std::string (*write)(const Finding&);
};

/// Returns the text of a finding. Throws std::logic_error if `sentences` lacks its code.
[[nodiscard]] std::string describe(const Finding& finding, std::span<const Sentence> sentences);

/// Sets the text of each finding.
void write_texts(std::vector<Finding>& findings, std::span<const Sentence> sentences);

/// Returns the texts of the findings with that severity, in order.
[[nodiscard]] std::vector<std::string> texts_of(const std::vector<Finding>& findings, Severity severity);

}  // namespace rackcast
