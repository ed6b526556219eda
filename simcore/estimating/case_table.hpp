#pragma once

#include "simcore/estimating/estimator.hpp"

namespace rackcast {

/// Summarises a table of cases whose estimates were written to a file.
struct CasesReport {
  std::size_t rows = 0;
  std::vector<std::string> warnings;  ///< sentences, which `narrate` writes
  std::vector<Finding> findings;      ///< with the codes in estimate_codes.hpp
};

/// Counts the rows, and finds the columns that name no field. Such a column may be misspelt, and the field's default
/// would then apply unnoticed.
[[nodiscard]] CasesReport check_case_table(Subject subject, const FieldTable& table);

/// Returns the table as CSV, with each row's estimate in further columns. Throws InputError.
[[nodiscard]] std::string estimate_table(Subject subject, const FieldTable& table, const Catalog& catalog,
                                         Simulator& simulator);

}  // namespace rackcast
