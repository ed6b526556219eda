#pragma once

#include <map>

#include "hardware_db/support/files.hpp"
#include "simcore/planning/plan/plan_fields.hpp"
#include "simcore/planning/results/figure_reference.hpp"

namespace rackcast::test {

/// Returns a page of the manual, with everything after its marker line replaced by `generated`.
inline std::string with_generated_end(const std::filesystem::path& page, const std::string& generated) {
  const std::string marker = "<!-- The rest of this page is generated from the field tables by ./run reference. -->\n";
  const std::string text = read_file(page);
  const std::size_t start = text.find(marker);
  if (start == std::string::npos) throw InputError(page.string(), "a line is missing. Put it back: " + marker);
  return text.substr(0, start + marker.size()) + generated;
}

/// Returns the text that each generated file of the source tree should have.
inline std::map<std::filesystem::path, std::string> generated_files(const std::filesystem::path& source_folder) {
  const std::filesystem::path plan_page = source_folder / "docs/plan.md";
  const std::filesystem::path results_page = source_folder / "docs/results.md";
  const std::filesystem::path result_schema = source_folder / "resources/schemas/result.schema.json";
  return {{plan_page, with_generated_end(plan_page, plan_reference_text())},
          {source_folder / "resources/schemas/plan.schema.json", schema_text("plan")},
          {results_page, with_generated_end(results_page, '\n' + figure_reference())},
          {result_schema, with_figure_schema(read_file(result_schema))}};
}

}  // namespace rackcast::test
