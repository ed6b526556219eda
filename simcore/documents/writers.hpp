#pragma once

#include "simcore/documents/dossier.hpp"

namespace rackcast::doc {

// `catalog` is that of `catalog_of`.
[[nodiscard]] Document comparison(const Dossier& dossier);
[[nodiscard]] Document budget(const Dossier& dossier, const Catalog& catalog);
[[nodiscard]] Document specification(const Dossier& dossier, const Catalog& catalog);
[[nodiscard]] Document response(const Dossier& dossier, const Catalog& catalog);
[[nodiscard]] Document quotes(const Dossier& dossier, const Catalog& catalog);

// Parts that several of them have.

/// With a note on the prices that are only indicative. Its total is the cell "purchase".
void add_bill(Document& document, const Dossier& dossier);
/// By item and year. An item's cells are named as in "Energy 2" and "Energy all", and the totals as in "Total 0".
[[nodiscard]] Sheet cash_flow(const Dossier& dossier);
/// How far the replay matches the recorded waits, or that this was not checked.
[[nodiscard]] std::vector<std::string> backtest_verdict(const Dossier& dossier);
[[nodiscard]] std::string describe_workload(const Dossier& dossier);
[[nodiscard]] std::string p95_wait(const CandidateResult& candidate);

}  // namespace rackcast::doc
