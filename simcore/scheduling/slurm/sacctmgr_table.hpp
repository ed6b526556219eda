#pragma once

#include "simcore/scheduling/slurm/statements.hpp"

namespace rackcast::slurm {

/// Returns the non-empty cells of each row of a table from `sacctmgr -P show SUBJECT`. Accounts keep their leading
/// blanks, which `show assoc tree` uses for depth. If any row is of `cluster`, the rows of other clusters are left out.
/// Throws InputError unless the header has one of the `needed` columns.
[[nodiscard]] std::vector<Statement> read_table(const std::filesystem::path& file,
                                                const std::vector<std::string>& needed, const char* subject,
                                                const std::string& cluster = "");

/// Returns a row's value in that column, or nothing.
[[nodiscard]] std::string_view value_of(const Statement& row, std::string_view key);

}  // namespace rackcast::slurm
