#pragma once

#include <map>

#include "hardware_db/support/files.hpp"
#include "simcore/planning/plan/plan_fields.hpp"

namespace rackcast::test {

/// Returns the text that each generated file of the source tree should have.
inline std::map<std::filesystem::path, std::string> generated_files(const std::filesystem::path& source_folder) {
  const std::string marker = "<!-- The rest of this page is generated from the field tables by ./run reference. -->\n";
  const std::filesystem::path page = source_folder / "docs/plan.md";
  std::string text = read_file(page);
  const std::size_t start = text.find(marker);
  if (start == std::string::npos) throw InputError(page.string(), "a line is missing. Put it back: " + marker);
  text.resize(start + marker.size());
  return {{page, text + plan_reference_text()},
          {source_folder / "resources/schemas/plan.schema.json", schema_text("plan")}};
}

}  // namespace rackcast::test
