#pragma once

#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/studies/hybrid.hpp"
#include "simcore/reports/report.hpp"

// Years, racks and prices as tables of text, for the command line and the window alike.
namespace rackcast {

/// Owning and renting, by item and year.
[[nodiscard]] TextTable cash_flow_table(const CandidateResult& candidate, const std::string& currency);
[[nodiscard]] TextTable growth_table(const CandidateResult& candidate);
[[nodiscard]] TextTable rack_table(const CandidateResult& candidate);

[[nodiscard]] TextTable hybrid_table(const HybridCurve& curve);

/// Each record of a kind, with its price.
[[nodiscard]] TextTable records_table(const std::vector<CatalogEntry>& values, const std::string& kind);
[[nodiscard]] TextTable entries_table(const std::string& title, const std::vector<CatalogEntry>& entries);
[[nodiscard]] TextTable changes_table(const std::vector<PriceChange>& changes);

}  // namespace rackcast
