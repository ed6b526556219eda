#pragma once

#include <array>

#include "app/cli/command.hpp"

// Each command is defined in the file that is named after its first word.
namespace rackcast::cli {

Command collect_command();
Command start_command();
Command estate_command();
Command inspect_command();
Command replay_command();
Command rightsize_command();
Command generate_command();
Command compare_command();
Command findings_command();
Command whatif_command();
Command optimize_command();
Command hybrid_command();
Command sweep_command();
Command sweep_part_command();
Command export_command();
Command platform_command();
Command quotes_command();
Command funder_command();
Command example_command();
Command schema_command();
Command cache_command();
Command catalog_command();
Command catalog_show_command();
Command catalog_set_command();
Command catalog_unset_command();
Command catalog_import_command();
Command catalog_add_gpu_command();
Command catalog_quote_command();
Command catalog_keep_command();
Command catalog_refresh_command();
Command estimate_command();
Command estimate_training_command();
Command estimate_inference_command();
Command calibrate_command();
Command accept_command();
Command refit_command();

/// Lists every command, in the order of `--help`. A subcommand comes after its parent.
inline constexpr std::array kCommands{
    collect_command,
    start_command,
    estate_command,
    inspect_command,
    replay_command,
    rightsize_command,
    generate_command,
    compare_command,
    findings_command,
    whatif_command,
    optimize_command,
    hybrid_command,
    sweep_command,
    sweep_part_command,
    export_command,
    platform_command,
    quotes_command,
    funder_command,
    example_command,
    schema_command,
    cache_command,
    catalog_command,
    catalog_show_command,
    catalog_set_command,
    catalog_unset_command,
    catalog_import_command,
    catalog_add_gpu_command,
    catalog_quote_command,
    catalog_keep_command,
    catalog_refresh_command,
    estimate_command,
    estimate_training_command,
    estimate_inference_command,
    calibrate_command,
    accept_command,
    refit_command,
};

}  // namespace rackcast::cli
