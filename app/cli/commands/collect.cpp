#include "app/cli/commands/commands.hpp"
#include "app/cli/output_options.hpp"
#include "workloads/readers/slurm/site_archive.hpp"

namespace rackcast::cli {
namespace {

struct CollectOptions {
  OutputFile out;
};

void add_collect_flags(CLI::App& command, CollectOptions& options) {
  options.out.add_flag(command, "FILE.sh");
  command.footer(
      "Run the script on a login node. It needs neither root nor Rackcast, and uses only Slurm's read-only commands.\n"
      "Its --help lists the options for the period, the archive's name and anonymising.\n\n"
      "Examples:\n"
      "  rackcast collect --out rackcast-collect.sh\n"
      "  bash rackcast-collect.sh --anonymise --out site.tar.gz\n"
      "  rackcast replay site.tar.gz --backtest");
}

int run_collect(const CollectOptions& options) {
  options.out.check();
  options.out.write_or_print(collect_script());
  return 0;
}

}  // namespace

Command collect_command() {
  return make_command("collect", "Print a script that collects a Slurm site's jobs and configuration in one archive",
                      add_collect_flags, run_collect);
}

}  // namespace rackcast::cli
