#pragma once

#include "simcore/planning/studies/search/explorer.hpp"

namespace rackcast {

/// Finds which limits to relax, and by how much, after `explorer` has found no design that meets all of them. Each
/// further search spends about `replays` replays.
[[nodiscard]] std::vector<Relaxation> find_relaxations(Evaluation& evaluation, const Sketcher& sketcher,
                                                       Explorer& explorer, std::size_t replays);

}  // namespace rackcast
