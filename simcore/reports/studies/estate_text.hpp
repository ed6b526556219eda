#pragma once

#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

/// Tabulates the node groups of an existing estate, with their totals. Throws InputError if it cannot be built.
[[nodiscard]] TextTable estate_groups_table(const Candidate& estate, const Catalog& catalog);

/// Returns the JSON that `rackcast estate --json` prints: the estate as a plan holds it, and the notes.
[[nodiscard]] std::string estate_json_text(const Candidate& estate, const std::vector<std::string>& notes);

}  // namespace rackcast
