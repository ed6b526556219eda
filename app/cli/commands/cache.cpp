#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/flags.hpp"
#include "hardware_db/support/input_error.hpp"
#include "simcore/reports/studies/cache_text.hpp"

namespace rackcast::cli {
namespace {

struct CacheOptions {
  std::optional<std::string> folder;
  bool clear = false;
};

void add_cache_flags(CLI::App& command, CacheOptions& options) {
  add_value(command, "FOLDER", "DIR", options.folder,
            "A folder that was given to --cache (default: the cache of the window and of --user-cache)");
  command.add_flag("--clear", options.clear, "Remove the cached replays and results. Other files are left alone");
}

int run_cache(const CacheOptions& options) {
  if (std::error_code absent; options.folder && !std::filesystem::is_directory(*options.folder, absent))
    throw InputError(*options.folder, "no such folder. Name one that was given to --cache.");
  const CacheFolder cache(options.folder ? std::filesystem::path(*options.folder) : user_cache_folder());
  if (options.clear) cache.clear();
  fmt::print("{}\n", describe_cache(cache));
  return 0;
}

}  // namespace

Command cache_command() {
  return make_command("cache", "Show the size of the replay cache, or clear it", add_cache_flags, run_cache);
}

}  // namespace rackcast::cli
