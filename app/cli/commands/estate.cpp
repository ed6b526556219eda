#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/estate_options.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/terminal.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/plan/saving.hpp"
#include "simcore/reports/studies/estate_text.hpp"

namespace rackcast::cli {
namespace {

struct EstateCommandOptions {
  std::optional<std::string> slurm, plan_file, gpu;
  EstateOptions estate;
  bool json = false, replace = false;
};

void add_estate_flags(CLI::App& command, EstateCommandOptions& options) {
  CLI::Option* slurm = add_value(
      command, "SLURM", "PATH", options.slurm,
      "A site archive, slurm.conf, saved \"scontrol show node\" output, or a folder with either of those two");
  CLI::Option* plan = add_value(command, "--plan", "PLAN", options.plan_file, "Write the estate into this plan");
  command
      .add_flag("--replace", options.replace, "Overwrite the plan's GPUs, cores, memory and partitions with Slurm's")
      ->needs(slurm)
      ->needs(plan);
  add_value(command, "--gpu", "ID", options.gpu, "The GPU of the nodes for which Slurm names no known one")
      ->needs(slurm);
  add_json_flag(command, options.json);
  options.estate.add_flags(command);
  command.footer(
      "A node group that the plan already has takes Slurm's number of nodes, and keeps your corrections.\n\n"
      "Examples:\n"
      "  scontrol -a show node > nodes.txt && rackcast estate nodes.txt\n"
      "  rackcast estate site --plan plan.json --gpu-type a100=A100-SXM-80\n"
      "  rackcast estate --plan plan.json --retire v100=2 --kw-in-use 36");
}

int run_estate(const EstateCommandOptions& options) {
  if (!options.slurm && !options.plan_file)
    throw InputError("nothing was named. Give slurm.conf, saved scontrol output or their folder, or --plan PLAN.");
  const Catalog base = personal_catalog();
  std::vector<std::string> notes;
  const auto fill = [&](Plan& plan) {
    std::optional<ImportedEstate> imported;
    if (options.slurm) imported = options.estate.import(*options.slurm, options.gpu, *catalog_of(plan, base));
    if (!imported && !plan.existing)
      throw InputError(options.plan_file.value_or(""), "this plan has no existing estate. Name Slurm's files too.");
    notes = options.estate.apply_to(plan, imported, options.replace ? OnConflict::kTakeSlurm : OnConflict::kKeepPlan);
  };
  Plan plan = options.plan_file ? load_plan(*options.plan_file, base) : Plan{};
  const Plan before = plan;
  fill(plan);
  const bool saves = options.plan_file && plan != before;
  if (saves) plan = update_plan(*options.plan_file, base, fill);
  const Candidate estate = plan.existing.value_or(Candidate{});
  const TextTable table = estate_groups_table(estate, *catalog_of(plan, base));
  if (options.json) {
    fmt::print("{}", estate_json_text(estate, notes));
    return 0;
  }
  print_table(table);
  print_list("Notes", notes);
  if (saves) print_paragraph(fmt::format("The estate is saved in {}.", *options.plan_file));
  return 0;
}

}  // namespace

Command estate_command() {
  return make_command("estate", "Read the existing nodes from Slurm, correct them, and write them into a plan",
                      add_estate_flags, run_estate);
}

}  // namespace rackcast::cli
