#include <fmt/core.h>

#include "app/cli/flags.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/documents/dossier.hpp"
#include "simcore/planning/studies/uncertainty.hpp"
#include "simcore/procurement/funder.hpp"
#include "simcore/reports/explain.hpp"

namespace rackcast::cli {
namespace {

void add_plan_options(CLI::App& command, Arguments& a) {
  CLI::Option* plan =
      command.add_option("PLAN", a.plan, "A plan; - reads standard input (default: the built-in example)")
          ->type_name("FILE");
  command.add_option("--example", a.example, "In place of a plan: " + listed(example_names(), "or"))
      ->excludes(plan)
      ->type_name("NAME");
  command.add_option("--demand-factor", a.demand_factor, "Scale demand by resampling users and weeks")
      ->check(between(0.01, 100))
      ->type_name("F");
  command.add_option("--cache", a.cache, "Keep replays here, and run only those that a change affects")
      ->type_name("DIR");
  add_profile_option(command, a);

  add_output_flags(command, a, true);
}

CLI::App* add_hybrid(CLI::App& app, Arguments& a) {
  CLI::App* command =
      app.add_subcommand("hybrid", "Cost and wait against the number of owned nodes, with the rest in the cloud");
  add_plan_options(*command, a);
  command->add_option("--candidate", a.candidate, "Whose nodes to vary (default: the first)")->type_name("NAME");
  return command;
}

CLI::App* add_compare(CLI::App& app, Arguments& a) {
  CLI::App* command =
      app.add_subcommand("compare", "Replay a plan's workload on each candidate, and price owning against renting");
  add_plan_options(*command, a);
  command
      ->add_option("--vary", a.variations,
                   "Also try a candidate with another " + listed(variation_axes(), "or") + "; may be repeated")
      ->allow_extra_args(false)
      ->type_name("AXIS=VALUE");
  command->add_option("--explain", a.explain, "Say where a figure comes from: " + listed(figure_keys(), "or"))
      ->excludes("--json")
      ->type_name("FIGURE");
  command
      ->add_option(
          "--draws", a.draws,
          fmt::format("Say how sure it is, from so many draws of jobs, speeds and prices; try {}", kUsualDraws))
      ->check(between(5, 10'000))
      ->excludes("--explain")
      ->type_name("N");
  command->add_option("--candidate", a.candidate, "To vary or explain (default: the first)")->type_name("NAME");
  command->add_flag("--details", a.details,
                    "Add cash flows, racks, bills of materials and every assumption with its source");
  return command->footer(
      "Examples:\n  rackcast compare\n  rackcast example --out plan.json && rackcast compare plan.json --details\n"
      "  rackcast compare plan.json --vary gpu=B200 --vary nodes=6\n  rackcast compare plan.json --explain waits");
}

CLI::App* add_optimize(CLI::App& app, Arguments& a) {
  CLI::App* command = app.add_subcommand("optimize", "Find the best designs for a budget, a room and a wait target");
  add_plan_options(*command, a);
  const auto number = [&](const char* group, const char* name, auto& value, const char* help, double least,
                          double most) {
    return command->add_option(name, value, help)->check(between(least, most))->type_name("N")->group(group);
  };
  const char* limits = "Limits, in place of the plan's";
  number(limits, "--budget", a.budget, "For the purchase, in the plan's currency", 0, 1e15)->type_name("AMOUNT");
  number(limits, "--wait-hours", a.search.wait_hours, "Within which 95% of jobs start", 0, 1e5);
  number(limits, "--max-kw", a.max_kw, "Of nameplate power", 0.1, 1e7);
  number(limits, "--max-racks", a.max_racks, "In the room", 1, 1e5);
  number(limits, "--min-vram-gb", a.search.min_vram_gb, "Of each GPU to buy", 1, 1e4);
  const char* choices = "What to choose from";
  const auto list = [&](const char* name, auto& values, const char* help) {
    command->add_option(name, values, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B")->group(choices);
  };
  list("--gpus", a.search.gpus, "GPU models (default: current ones, and the candidates')");
  list("--gpus-per-node", a.search.gpus_per_node, "Sizes of node");
  list("--fabrics", a.search.fabrics, "Fabrics");
  list("--tiers", a.search.tiers, "Storage tiers for jobs to work from");
  list("--burst-after-hours", a.search.burst_after_hours, "Waits after which jobs go to the cloud");
  number(choices, "--storage-tb", a.search.storage_tb, "Of that tier (default: as the first candidate, or as needed)",
         0.1, 1e7);
  number(choices, "--max-nodes", a.search.max_nodes, "To buy", 1, 20'000);
  command->add_flag_callback("--no-mixes", [&a] { a.search.mixes = false; }, "Only one kind of node")->group(choices);
  command->add_flag_callback(
             "--no-burst", [&a] { a.search.burst = false; }, "Nothing in the cloud")
      ->excludes("--burst-after-hours")
      ->group(choices);
  number("Options", "--effort", a.search.effort, "Replays to spend (default: 40 to 600, by the trace's size)", 10, 1e6);
  number("Options", "--max-designs", a.max_designs, "To report (default: 30)", 2, 1000);
  command->add_option("--out", a.out, "Write a plan that has the designs as its candidates")->type_name("FILE.json");
  return command->footer(
      "With --cache, a search that was stopped goes on from where it was.\n\nExamples:\n"
      "  rackcast optimize plan.json --budget 1500000 --wait-hours 4 --out designs.json\n"
      "  rackcast optimize plan.json --max-kw 40 --gpus H200-SXM,B200 --no-burst");
}

void add_sweep(CLI::App& app, Arguments& a, Commands& commands) {
  CLI::App* command = app.add_subcommand("sweep", "Compare at every combination of some values, into CSV");
  add_plan_options(*command, a);
  command->add_option("--set", a.axes, "A field of the plan and its values, A,B or FROM..TO[:STEP]; may be repeated")
      ->required()
      ->allow_extra_args(false)
      ->type_name("FIELD=VALUES");
  command->add_option("--out", a.out, "Write here in place of standard output")->type_name("FILE.csv");
  command->add_option("--work-dir", a.work_dir, "Keep the parts that are done here, and run only the rest")
      ->type_name("DIR");
  command->add_option("--executor", a.executor, "Where to run (default: local)")
      ->check(CLI::IsMember({"local", "slurm"}).description(""))
      ->type_name("local|slurm");
  command
      ->add_option("--sbatch", a.sbatch_options,
                   "An option for sbatch, as in --sbatch=--partition=short; may be repeated")
      ->allow_extra_args(false)
      ->type_name("OPTION");
  command->add_option("--retries", a.retries, "Of a Slurm task that fails")
      ->check(between(0, 100))
      ->capture_default_str()
      ->type_name("N");
  command->footer(
      "Examples:\n  rackcast sweep plan.json --set 'candidates[0].nodes[0].count=2..8' --set years=3,5 --out "
      "sweep.csv\n"
      "  rackcast sweep plan.json --set workload.growth=0..0.4:0.01 --executor slurm --work-dir /scratch/sweep");
  CLI::App* part = app.add_subcommand("sweep-part", "One task of a sweep on Slurm")->group("");
  part->add_option("DIR", a.work_dir)->required();
  part->add_option("PART", a.part)->required();
  commands.insert(commands.end(), {{command, run_sweep}, {part, run_sweep_part}});
}

void add_documents(CLI::App& app, Arguments& a, Commands& commands) {
  CLI::App* write = app.add_subcommand("export", "Write a comparison, a budget justification or a tender's documents");
  CLI::App* quotes = app.add_subcommand("quotes", "Check, price, simulate and score the bidders' responses");
  write->add_option("--document", a.document, listed(document_names(), "or"))->capture_default_str()->type_name("KIND");
  write->add_option("--out", a.out, "Ending in .pdf, .docx, .xlsx or .html; a folder/ gets a PNG of each page")
      ->required()
      ->type_name("FILE");
  write->add_option("--paper", a.paper, "(default: a4)")
      ->check(CLI::IsMember({"a4", "letter"}, CLI::ignore_case).description(""))
      ->transform([](const std::string& text) { return lowercase(text); })
      ->type_name("a4|letter");
  write->add_option("--funder", a.funder, listed(funder_ids(), "or") + ", or a file of rules")
      ->type_name("ID|FILE.json");
  write->add_option("--draws", a.draws, "Add ranges, as in \"compare\"")->check(between(5, 10'000))->type_name("N");
  for (CLI::App* command : {write, quotes}) {
    add_plan_options(*command, a);
    command->add_option("--candidate", a.candidate, "That it is about (default: the first in rank)")->type_name("NAME");
    command->add_option("--quote", a.quotes, "A bidder's response, as XLSX or CSV; may be repeated")
        ->allow_extra_args(false)
        ->type_name("FILE");
  }
  quotes->remove_option(quotes->get_option("--json"));
  write->footer(
      "Examples:\n  rackcast export plan.json --document budget --funder dfg --out budget.docx\n"
      "  rackcast export plan.json --document spec --out spec.pdf\n  rackcast export plan.json --document response "
      "--out response.xlsx\n"
      "  rackcast export plan.json --document quotes --quote a.xlsx --quote b.csv --out award.pdf");
  CLI::App* funder = app.add_subcommand("funder", "Print a funder's rules, to change and pass to \"export\"");
  funder->add_option("ID", a.funder, listed(funder_ids(), "or"))->required();
  commands.insert(commands.end(), {{write, run_export}, {quotes, run_quotes}, {funder, run_funder}});
}

CLI::App* add_example(CLI::App& app, Arguments& a) {
  CLI::App* command = app.add_subcommand("example", "Print a built-in plan, to start your own from");
  command->add_option("NAME", a.example, listed(example_names(), "or"))->capture_default_str();
  command->add_option("--out", a.out, "Write here in place of standard output")->type_name("FILE.json");
  return command;
}

CLI::App* add_schema(CLI::App& app, Arguments& a) {
  CLI::App* command = app.add_subcommand("schema", "Print the JSON Schema of plans or of results");
  command->add_option("FORMAT", a.schema, "plan or result")
      ->check(CLI::IsMember({"plan", "result"}).description(""))
      ->capture_default_str();
  command->add_option("--out", a.out, "Write here in place of standard output")->type_name("FILE.json");
  return command;
}

}  // namespace

void add_plan_commands(CLI::App& app, Arguments& a, Commands& commands) {
  commands.insert(
      commands.end(),
      {{add_compare(app, a), run_compare}, {add_optimize(app, a), run_optimize}, {add_hybrid(app, a), run_hybrid}});
  add_sweep(app, a, commands);
  add_documents(app, a, commands);
  commands.insert(commands.end(), {{add_example(app, a), run_example}, {add_schema(app, a), run_schema}});
}

}  // namespace rackcast::cli
