#pragma once

#include "simcore/documents/document_inputs.hpp"
#include "simcore/procurement/grant.hpp"

// The sections of the budget justification. Each function appends one to the document.
namespace rackcast::doc {

// The case for the system, in budget_case.cpp.
void add_evidence_of_need(Document& document, const Dossier& dossier);
void add_size_justification(Document& document, const Dossier& dossier);
void add_cloud_comparison(Document& document, const Dossier& dossier);

/// A funder's rules, and what they give for the chosen candidate.
struct Funding {
  Funder funder;
  GrantSums grant;
};

// Who pays for it, in budget_funding.cpp. The formulas refer to cells of the bill of materials and of the cash flow.
void add_request_table(Document& document, const Dossier& dossier, const Funding& funding);
void add_payer_table(Document& document, const Dossier& dossier, const Funding& funding);
void add_operation(Document& document, const Dossier& dossier, const Funding& funding);
void add_recharge_rate(Document& document, const Dossier& dossier, const Funding& funding);

}  // namespace rackcast::doc
