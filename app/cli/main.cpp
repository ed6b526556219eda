#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "app/cli/flags.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"
#include "simcore/estimating/cases.hpp"

namespace rackcast::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadInput = 2;

void add_workload_options(CLI::App& command, Arguments& a) {
  const char* group = "Reading the trace";
  command
      .add_option("TRACE", a.traces, "sacct, SWF, PBS, Torque, LSF or CSV files, plain or gzipped; overlaps count once")
      ->type_name("FILE");
  command.add_option("--plan", a.plan, "Use a plan's workload, machine and scheduler; - reads standard input")
      ->type_name("PLAN")
      ->group(group);
  command.add_option("--columns", a.reading.columns, "The columns of a file with no header")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B")
      ->group(group);
  command.add_option("--map", a.map, "Which column holds a field, as in submit=created:ms; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FIELD=COLUMN[:UNIT]")
      ->group(group);
  command
      .add_option("--time-zone", a.reading.time_zone, "Of times that name none, as in Europe/Amsterdam (default: UTC)")
      ->type_name("ZONE")
      ->group(group);
  command.add_option("--date-order", a.reading.date_order, "How to read 01/02/2026, where the file leaves it open")
      ->type_name("dmy|mdy")
      ->group(group);
  command.add_option("--decimal-mark", a.reading.decimal_mark, "How to read 1,234, where the file leaves it open")
      ->type_name("point|comma")
      ->group(group);
  command.add_flag("--gpu-jobs-only", a.gpu_jobs_only, "Leave out jobs that use no GPU")->group(group);
  command.add_option("--demand-factor", a.demand_factor, "Scale demand by resampling users and weeks")
      ->check(between(0.01, 100))
      ->type_name("F")
      ->group(group);
  command.add_option("--seed", a.seed, "For that resampling (default: 1)")
      ->check(between(0, INT32_MAX))
      ->type_name("N")
      ->group(group);
}

std::string word_list(std::string title, const std::vector<std::string>& words) {
  constexpr std::size_t kWidth = 96;
  std::size_t column = kWidth;
  for (const std::string& word : words) {
    if (column + word.size() > kWidth) {
      title += "\n ";
      column = 0;
    }
    title += ' ' + word;
    column += word.size() + 1;
  }
  return title;
}

std::string map_help() {
  return word_list("Fields for --map:", mappable_fields()) +
         "\nUnits: s ms us min h d for times, kb mb gb tb for memory.";
}

CLI::App* add_start(CLI::App& app, Arguments& a) {
  CLI::App* command =
      app.add_subcommand("start", "Write a first plan, with candidates to suit a trace or a few answers");
  Answers& answers = a.answers;
  add_workload_options(*command, a);
  command->remove_option(command->get_option("--plan"));
  command->add_option("--gpu-hours-per-month", answers.gpu_hours_per_month, "With no trace")
      ->check(between(1, 1e7))
      ->excludes("TRACE")
      ->capture_default_str()
      ->type_name("H");
  command->add_option("--largest-job", answers.largest_job, "With no trace: its GPUs")
      ->check(between(1, 4096))
      ->excludes("TRACE")
      ->capture_default_str()
      ->type_name("N");
  command->add_option("--gpu", answers.gpu, "That the jobs ran on, or that the hours are of")
      ->capture_default_str()
      ->type_name("ID");
  command->add_option("--class", answers.job_class, "The kind of work")->capture_default_str()->type_name("ID");
  command->add_option("--vram-gb", answers.vram_gb, "That a job needs on each GPU (default: its class's)")
      ->check(between(1, 1000))
      ->type_name("GB");
  command->add_option("--growth", answers.growth, "Of demand in a year: 0.2 is 20%")
      ->check(between(-0.5, 2))
      ->type_name("SHARE");
  command->add_option("--years", answers.years, "To compare over")
      ->check(between(0.1, 30))
      ->capture_default_str()
      ->type_name("N");
  command->add_option("--country", answers.country)->capture_default_str()->type_name("ID");
  command->add_option("--currency", answers.currency)->capture_default_str()->type_name("CODE");
  command->add_flag("--data-stays", answers.data_stays, "Rent only in that country");
  command->add_option("--out", a.out, "Write here in place of standard output")->type_name("FILE.json");
  return command->footer(
      "Examples:\n  rackcast start jobs.txt --gpu A100-SXM-80 --class vision-training --country NL --out plan.json\n"
      "  rackcast start --gpu-hours-per-month 400 --class mcmc --country CH --currency CHF | rackcast compare -");
}

CLI::App* add_inspect(CLI::App& app, Arguments& a) {
  CLI::App* command = app.add_subcommand("inspect", "Audit a trace: its jobs, what was skipped and why, and its load");
  add_workload_options(*command, a);
  add_output_flags(*command, a, false);
  command->add_flag("--anonymise,--anonymize", a.anonymise, "Number the users, accounts and jobs, and drop job names");
  command->add_option("--out", a.out, "Also write the jobs as CSV")->type_name("FILE.csv");
  command->add_flag("--preview", a.preview, "Only show the first rows, and which column is read as what")
      ->excludes("--json")
      ->excludes("--out");
  return command->footer(map_help() +
                         "\n\nExamples:\n  rackcast inspect jobs.txt --time-zone Europe/Zurich\n"
                         "  rackcast inspect log.csv --map submit=created:ms --map gpus=cards\n"
                         "  rackcast inspect jan.txt feb.txt --anonymise --out shareable.csv");
}

CLI::App* add_replay(CLI::App& app, Arguments& a) {
  CLI::App* command =
      app.add_subcommand("replay", "Queue a trace again on today's machine, with its recorded run times");
  const char* group = "The machine";
  CLI::Option* nodes = command->add_option("--nodes", a.nodes, "This many equal nodes")
                           ->check(between(1, 1e6))
                           ->type_name("N")
                           ->group(group);
  command->add_option("--cpus-per-node", a.machine.cpus_per_node, "Cores of each; a resource left out is no constraint")
      ->check(between(1, 1e7))
      ->needs(nodes)
      ->type_name("C")
      ->group(group);
  command->add_option("--gpus-per-node", a.machine.gpus_per_node, "GPUs of each")
      ->check(between(1, 1e6))
      ->needs(nodes)
      ->type_name("G")
      ->group(group);
  command->add_option("--memory-per-node", a.machine.memory_gb_per_node, "Memory of each")
      ->check(between(0.001, 1e9))
      ->needs(nodes)
      ->type_name("GB")
      ->group(group);
  command
      ->add_option("--slurm", a.slurm,
                   "A folder with slurm.conf and, if you have them, sacctmgr-assoc.txt and sacctmgr-qos.txt")
      ->type_name("DIR")
      ->group(group);
  command
      ->add_option("--policy", a.policy,
                   "fifo, easy, backfill (the default, as Slurm) or builtin (Slurm without backfill)")
      ->type_name("NAME")
      ->group(group);
  command->add_option("--availability", a.availability, "The share of node time that jobs can use (default: 1)")
      ->check(between(0.1, 1))
      ->type_name("SHARE")
      ->group(group);
  command
      ->add_option("--limit-multiple", a.limit_multiple, "Time limit of a job that has none, in run times (default: 2)")
      ->check(between(1, 1000))
      ->type_name("F")
      ->group(group);
  add_workload_options(*command, a);
  add_output_flags(*command, a, true);
  command->add_flag("--backtest", a.backtest, "Hold the replay against the recorded waits, and fit an availability");
  command->add_option("--repeats", a.repeats, "Average over this many phases of the scheduler's timers")
      ->check(between(1, 1000))
      ->type_name("N");
  command->add_option("--jobs-out", a.out, "Write each job's start and end, from the first repeat")
      ->type_name("FILE.csv");
  return command->footer(
      "Examples:\n  rackcast replay jobs.txt --slurm site/ --backtest\n"
      "  rackcast replay log.swf.gz --nodes 100 --cpus-per-node 1 --policy easy");
}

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

CLI::App* add_generate(CLI::App& app, Arguments& a) {
  CLI::App* command =
      app.add_subcommand("generate", "Make a trace from a few answers, where there is no accounting data");
  command->add_option("--gpu-hours-per-month", a.profile.gpu_hours_per_month, "Of all groups together")
      ->required()
      ->check(between(1, 1e8))
      ->type_name("H");
  command->add_option("--group", a.groups, "A group and its jobs; may be repeated")
      ->required()
      ->allow_extra_args(false)
      ->type_name("NAME:CLASS[:SHARE[:USERS[:MAX_GPUS[:MEDIAN_HOURS]]]]");
  command->add_option("--deadline", a.deadlines, "A rush before this day; may be repeated")
      ->allow_extra_args(false)
      ->type_name("DAY[:DAYS[:FACTOR]]");
  command->add_option("--days", a.profile.days, "Length of the trace, from a Monday")
      ->capture_default_str()
      ->type_name("N");
  command->add_option("--night-level", a.profile.night_level, "Submissions at night against the afternoon")
      ->check(between(0, 1))
      ->capture_default_str()
      ->type_name("SHARE");
  command->add_option("--weekend-level", a.profile.weekend_level, "Submissions at weekends against weekdays")
      ->check(between(0, 1))
      ->capture_default_str()
      ->type_name("SHARE");
  command->add_option("--seed", a.profile.seed, "The same seed gives the same trace")
      ->capture_default_str()
      ->type_name("N");
  command->add_option("--out", a.out, "Write here in place of standard output")->type_name("FILE.csv");
  return command->footer(
      "Classes: llm-training llm-finetune llm-inference vision-training molecular-dynamics mcmc\n"
      "  fp64-simulation interactive\n\nExample:\n  rackcast generate --gpu-hours-per-month 400 "
      "--group research:mcmc:3:4:1 --group product:llm-finetune:1:2:1");
}

CLI::App* add_example(CLI::App& app, Arguments& a) {
  CLI::App* command = app.add_subcommand("example", "Print a built-in plan, to start your own from");
  command->add_option("NAME", a.example, listed(example_names(), "or"))->capture_default_str();
  command->add_option("--out", a.out, "Write here in place of standard output")->type_name("FILE.json");
  return command;
}

int run(int argc, char** argv) {
  CLI::App app("Rackcast: which GPU cluster to buy, or whether to rent, from the jobs that people really ran.",
               "rackcast");
  app.set_version_flag("--version", fmt::format("rackcast {}", version()));
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  Arguments arguments;
  Commands commands{{add_start(app, arguments), run_start},
                    {add_inspect(app, arguments), run_inspect},
                    {add_replay(app, arguments), run_replay}};
  add_plan_commands(app, arguments, commands);
  add_catalog(app, arguments, commands);
  CLI::App& estimate =
      *app.add_subcommand("estimate", "Will a language model fit, and how fast will it train or serve?")
           ->require_subcommand(1);
  commands.insert(commands.end(), {{add_subject(estimate, Subject::kTraining, arguments), run_training},
                                   {add_subject(estimate, Subject::kInference, arguments), run_inference},
                                   {add_calibrate(app, arguments), run_calibrate},
                                   {add_accept(app, arguments), run_accept},
                                   {add_refit(app, arguments), run_refit},
                                   {add_generate(app, arguments), run_generate},
                                   {add_example(app, arguments), run_example}});
  app.footer(
      "Start with \"rackcast compare\". \"rackcast COMMAND --help\" explains a command.\n"
      "Exit status: 0 for success, 2 for bad input, 1 for anything else.");

  std::vector<std::string> names;
  std::ranges::transform(app.get_subcommands({}), std::back_inserter(names),
                         [](const CLI::App* command) { return command->get_name(); });
  if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0)
    throw InputError(unknown("command", argv[1], names));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    const auto chosen = app.get_subcommands();
    throw InputError(fmt::format("{}\nSee rackcast {}--help.", error.what(),
                                 chosen.empty() ? "" : chosen.front()->get_name() + ' '));
  }
  for (const auto& [command, action] : commands) {
    if (command->parsed()) return action(arguments);
  }
  fmt::print(stderr, "{}", app.help());
  return kBadInput;
}

int complain(const char* message, int status) {
  for (const char* part : {"rackcast: ", message, "\n"}) (void)std::fputs(part, stderr);
  return status;
}

}  // namespace
}  // namespace rackcast::cli

int main(int argc, char** argv) {
  using namespace rackcast::cli;  // NOLINT(google-build-using-namespace)
  try {
    const int status = run(argc, argv);
    return std::fflush(stdout) == 0
               ? status
               : complain("the output could not be written. Check that the disk has room.", kFailure);
  } catch (const rackcast::InputError& error) {
    return complain(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return complain("out of memory. Use a shorter trace, or a larger machine.", kFailure);
  } catch (const std::exception& error) {
    return complain(error.what(), kFailure);
  }
}
