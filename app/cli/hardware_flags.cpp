#include <fmt/core.h>

#include "app/cli/flags.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/estimating/estimate_case.hpp"

namespace rackcast::cli {
namespace {

void add_catalog(CLI::App& app, Arguments& a, Commands& commands) {
  CLI::App& catalog =
      *app.add_subcommand("catalog", "See prices and hardware, and lay your own over them")->require_subcommand(0, 1);
  const auto add = [&](const char* name, const char* help, int (*action)(const Arguments&)) -> CLI::App& {
    return *commands.emplace_back(catalog.add_subcommand(name, help), action).first;
  };
  CLI::App& show = add("show", "The records of a kind, or every value of one with its source", run_catalog_show);
  CLI::App& set = add("set", "Change one value; the field based_on adds a record as a copy", run_catalog_set);
  CLI::App& unset = add("unset", "Take back your changes to a record, or to one of its fields", run_catalog_unset);
  CLI::App& import = add("import", "Take the prices of a quote or price list", run_catalog_import);
  for (CLI::App* command : {&show, &set, &unset}) {
    command->add_option("KIND", a.entry.kind, listed(catalog_kinds(), "or"))->required(command != &show);
    command->add_option("ID", a.entry.id)->required(command != &show);
    if (command != &show)
      command->add_option("FIELD", a.entry.field, "As \"show\" names it")->required(command == &set);
  }
  set.add_option("VALUE", a.entry.value, "A number, a range as in 100..150, or text")->required();
  set.add_option("--source", a.entry.provenance.source, "Where it comes from")->type_name("TEXT");
  set.add_option("--as-of", a.entry.provenance.as_of, "Its date (default: today)")->type_name("DATE");
  import.add_option("FILE", a.price_list, "CSV with the columns id and price, or id, field and value")->required();
  for (CLI::App* command : {&set, &import})
    command->add_option("--currency", a.entry.currency, "Of prices")->type_name("CODE");
  for (CLI::App* command : {&show, &set, &unset, &import})
    command->add_option("--plan", a.plan, "In this plan, and not in your personal catalogue")->type_name("PLAN");
  add_output_flags(show, a, false);
  add("keep", "Write into a plan the prices that it uses, so that upgrades leave its answer alone", run_catalog_keep)
      .add_option("PLAN", a.plan)
      ->required();
  add("refresh", "Replace a plan's kept prices by today's", run_catalog_refresh).add_option("PLAN", a.plan)->required();
  commands.emplace_back(&catalog, run_catalog_show);
  catalog.footer(
      "Examples:\n  rackcast catalog show gpu H100-SXM\n  rackcast catalog set gpu L40S price 7400 --currency EUR "
      "--source \"quote 12\"\n"
      "  rackcast catalog set gpu X200 based_on B200 && rackcast catalog set gpu X200 vram_gb 288\n  rackcast catalog "
      "import quote.csv --plan plan.json");
}

CLI::App* add_subject(CLI::App& estimate, Subject subject, Arguments& a) {
  const bool trains = subject == Subject::kTraining;
  CLI::App* command =
      trains ? estimate.add_subcommand("training", "Step time and memory, and the fastest layout that fits")
             : estimate.add_subcommand("inference", "Tokens a second and latency, or the GPUs that a service needs");
  for (const CaseField& field : case_fields(subject))
    command->add_option(flag_name(field.name), a.fields[field.name], field.help)->type_name("X")->group(field.group);
  CLI::Option* cases =
      command->add_option("--cases", a.cases, "Estimate each row. Columns are named as the flags, which fill in blanks")
          ->type_name("FILE.csv");
  command->add_option("--out", a.out, "Write those rows here in place of standard output")
      ->needs(cases)
      ->type_name("FILE.csv");
  add_profile_option(*command, a);
  add_output_flags(*command, a, false);
  // Only when it is asked for, since every command would otherwise wait for the catalogue.
  return command->footer([trains] {
    const Catalog& catalog = Catalog::built_in();
    return word_list("Models:", built_in_models().ids()) + word_list("\nGPUs:", catalog.gpus.ids()) +
           word_list("\nFabrics:", catalog.fabrics.ids()) + "\n\nExamples:\n" +
           (trains ? "  rackcast estimate training --model llama-3-70b --gpu H100-SXM --gpus 64 --fabric roce-100\n"
                     "  rackcast estimate training --model config.json --gpu L40S --method qlora"
                   : "  rackcast estimate inference --model llama-3-70b --gpu H200-SXM --gpus 2 --concurrency 32\n"
                     "  rackcast estimate inference --model llama-3-70b --gpu B200 --concurrency 200 --max-tpot-ms 40");
  });
}

CLI::App* add_measurements(CLI::App& app, const char* name, const char* help, Arguments& a) {
  CLI::App* command = app.add_subcommand(name, help);
  command->add_option("FILE", a.measurements, "Output of rackcast-probe, nccl-tests, ib_write_bw, fio or nvidia-smi")
      ->required()
      ->type_name("FILE");
  command->add_option("--gpu", a.calibration.gpu, "The catalogue's model (default: the one that the files name)")
      ->type_name("ID");
  add_output_flags(*command, a, false);
  return command;
}

CLI::App* add_calibrate(CLI::App& app, Arguments& a) {
  CLI::App* command =
      add_measurements(app, "calibrate", "Fit a profile to measurements of a real machine, for plans to use", a);
  CalibrationOptions& options = a.calibration;
  command->add_option("--out", a.out, "Where to write the profile")->type_name("PROFILE.json");
  command->add_option("--fabric", options.fabric, "That tests between nodes ran on")->type_name("ID");
  command->add_option("--nics-per-node", options.nics_per_node, "That nccl-tests used (default: the fabric's usual)")
      ->check(between(1, 72))
      ->type_name("N");
  command->add_option("--nodes", options.nodes, "That nccl-tests ran on, where its output lacks them")
      ->check(between(1, 1e6))
      ->type_name("N");
  command->add_option("--tier", options.tier, "The storage tier that storage tests ran on")->type_name("ID");
  command->add_option("--tier-tb", options.tier_tb, "Its capacity (default: one drive or server)")
      ->check(between(0.1, 1e7))
      ->type_name("TB");
  return command->footer(
      "Examples:\n  rackcast-probe --out node.json && rackcast calibrate node.json --out profile.json\n"
      "  rackcast calibrate node.json nccl.txt fio.json --fabric ib-ndr-400 --tier nfs-nvme --out profile.json\n"
      "  rackcast compare plan.json --profile profile.json");
}

CLI::App* add_accept(CLI::App& app, Arguments& a) {
  CLI::App* command =
      add_measurements(app, "accept", "Check a delivered node against the catalogue, or a plan's minimums", a);
  CLI::Option* plan =
      command->add_option("--plan", a.plan, "Check against this plan's node and minimums")->type_name("PLAN");
  command->add_option("--candidate", a.candidate, "Which was ordered (default: the first with these GPUs)")
      ->needs(plan)
      ->type_name("NAME");
  return command->footer(
      "The exit status is 1 unless every check passes.\n\nExamples:\n  rackcast accept node*.json --gpu H100-SXM\n"
      "  rackcast accept node.json nccl.txt --plan plan.json");
}

CLI::App* add_refit(CLI::App& app, Arguments& a) {
  CLI::App* command =
      app.add_subcommand("refit", "Fit the speed models to published measurements, and show their errors");
  command->add_option("--tables", a.tables, "A folder like resources/measurements (default: those, built in)")
      ->type_name("DIR");
  command->add_option("--out", a.out, "Write the constants, to build with as resources/catalog/constants.json")
      ->type_name("FILE.json");
  add_output_flags(*command, a, false);
  return command;
}

}  // namespace

void add_hardware_commands(CLI::App& app, Arguments& a, Commands& commands) {
  add_catalog(app, a, commands);
  CLI::App& estimate =
      *app.add_subcommand("estimate", "Will a language model fit, and how fast will it train or serve?")
           ->require_subcommand(1);
  commands.insert(commands.end(), {{add_subject(estimate, Subject::kTraining, a), run_training},
                                   {add_subject(estimate, Subject::kInference, a), run_inference},
                                   {add_calibrate(app, a), run_calibrate},
                                   {add_accept(app, a), run_accept},
                                   {add_refit(app, a), run_refit}});
}

}  // namespace rackcast::cli
