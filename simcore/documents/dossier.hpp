#pragma once

#include "simcore/documents/document.hpp"
#include "simcore/planning/comparison/compare.hpp"

namespace rackcast {

enum class DocumentKind : std::uint8_t { kComparison, kBudget, kSpec, kNamedSpec, kResponse, kQuotes };

/// In that order.
[[nodiscard]] const std::vector<std::string>& document_names();

/// All that a document rests on.
struct Dossier {
  DocumentKind kind = DocumentKind::kComparison;
  Plan plan;
  Comparison comparison;
  std::size_t chosen = 0;  ///< the candidate that the document is about
  /// For a budget, the next smaller design, where there is one. For quotes, a candidate for each.
  std::vector<CandidateResult> others;
  std::optional<ReplayResult> backtest;

  [[nodiscard]] const CandidateResult& result() const { return comparison.candidates.at(chosen); }
  [[nodiscard]] const Candidate& candidate() const { return plan.candidates.at(chosen); }
  [[nodiscard]] std::string in_words(Money amount) const { return rackcast::in_words(amount, comparison.currency); }
};

struct DocumentRequest {
  DocumentKind kind = DocumentKind::kComparison;
  std::optional<std::string> candidate;  ///< by default the first in rank
  std::optional<int> draws;
};

/// Runs the simulations that the document needs. Throws InputError.
[[nodiscard]] Dossier gather(const DocumentRequest& request, const Plan& plan, const Catalog& base,
                             Simulator& simulator, const Progress& progress = {});

/// Throws InputError.
[[nodiscard]] doc::Document write_document(const Dossier& dossier, const Catalog& base);

/// For the way from the program that simulates to the one that draws. It is no file format.
[[nodiscard]] std::string pack(const Dossier& dossier);
[[nodiscard]] Dossier unpack(std::string_view text, const Catalog& base);

}  // namespace rackcast
