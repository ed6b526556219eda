#include <fmt/core.h>

#include "app/cli/flags.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast::cli {
namespace {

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
      ->each([&a](const std::string&) { a.names_gpu = true; })
      ->capture_default_str()
      ->type_name("ID");
  command->add_option("--class", answers.job_class, "The kind of work")
      ->each([&a](const std::string&) { a.names_class = true; })
      ->capture_default_str()
      ->type_name("ID");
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
  command->add_option("--budget", a.budget, "For the purchase")->check(between(0, 1e15))->type_name("AMOUNT");
  command->add_option("--max-kw", a.max_kw, "Nameplate power that the room takes")
      ->check(between(0.1, 1e7))
      ->type_name("N");
  const char* today = "Today's machine, for backtests";
  command->add_option("--slurm", a.slurm, "A folder with slurm.conf, whose rules the candidates get too")
      ->type_name("DIR")
      ->group(today);
  CLI::Option* nodes = command->add_option("--nodes", a.nodes, "This many equal nodes")
                           ->check(between(1, 1e6))
                           ->type_name("N")
                           ->group(today);
  command->add_option("--gpus-per-node", a.machine.gpus_per_node, "GPUs of each")
      ->check(between(1, 1e6))
      ->needs(nodes)
      ->type_name("G")
      ->group(today);
  nodes->needs("--gpus-per-node");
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

}  // namespace

void add_trace_commands(CLI::App& app, Arguments& a, Commands& commands) {
  commands.insert(commands.end(), {{add_start(app, a), run_start},
                                   {add_inspect(app, a), run_inspect},
                                   {add_replay(app, a), run_replay},
                                   {add_generate(app, a), run_generate}});
}

}  // namespace rackcast::cli
