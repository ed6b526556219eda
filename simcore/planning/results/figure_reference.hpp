#pragma once

#include <string>

// Generates the parts of the result schema and the manual that describe the figures.
namespace rackcast {

/// Returns the text of result.schema.json with its definition "candidate_result" rewritten from the table of figures.
/// Throws std::invalid_argument if the text lacks that definition.
[[nodiscard]] std::string with_figure_schema(std::string schema);

/// Returns a Markdown table with each figure's key, unit and definition.
[[nodiscard]] std::string figure_reference();

}  // namespace rackcast
