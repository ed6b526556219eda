#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simcore/scheduling/slurm/statements.hpp"

// Reads saved `scontrol show node`, `show partition` and `show config` output as the lines of slurm.conf that it stands
// for. The layouts follow Slurm's src/api/node_info.c and partition_info.c.
namespace rackcast::slurm {

/// Returns whether the text has keys that only scontrol prints.
[[nodiscard]] bool is_scontrol_output(std::string_view text);

/// Converts the output of any of the three commands, or of several in a row, with or without `-o`. Lines that belong to
/// no record, such as a shell's prompt, are skipped. Throws InputError for a record that is cut short.
[[nodiscard]] std::vector<Statement> parse_scontrol(std::string text, const std::string& file);

/// Adds a PartitionName line for each partition that only the nodes' own records name.
void add_partitions_of_nodes(std::vector<Statement>& statements);

}  // namespace rackcast::slurm
