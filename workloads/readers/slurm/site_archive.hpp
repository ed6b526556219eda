#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/readers/read_trace.hpp"

// A site archive is what the script of `rackcast collect` writes: a Slurm site's jobs and its configuration. Every
// function here also takes the folder that results from unpacking one.
namespace rackcast {

inline constexpr const char* kSiteJobsFile = "sacct.txt";
inline constexpr const char* kSiteManifestFile = "collection.txt";
inline constexpr const char* kCollectScriptName = "rackcast-collect.sh";

/// Returns the shell script that writes a site archive on a login node.
[[nodiscard]] std::string_view collect_script();

/// Returns whether the path is a tar archive, or a folder that holds a site archive's jobs or manifest.
[[nodiscard]] bool is_site_archive(const std::filesystem::path& path);

/// What a site archive records about its own collection.
struct SiteManifest {
  std::optional<std::string> time_zone;  ///< of all times in the archive
  std::vector<std::string> warnings;     ///< about what the script could not collect
};

/// Reads the manifest. It is empty if the archive or folder has none. Throws InputError.
[[nodiscard]] SiteManifest read_site_manifest(const std::filesystem::path& site);

/// Lists the files on disk that are read for a trace: the file itself, or an unpacked archive's jobs and manifest.
[[nodiscard]] std::vector<std::filesystem::path> trace_input_files(const std::filesystem::path& trace);

namespace readers {

/// The content of one trace, with the name and the options by which to parse it.
struct TraceInput {
  std::string bytes;
  std::string name;
  ReadOptions options;
  std::vector<std::string> warnings;
};

/// Reads a trace file, or a site archive's jobs. An archive's time zone applies unless `options` has one. Throws
/// InputError.
[[nodiscard]] TraceInput read_trace_input(const std::filesystem::path& trace, const ReadOptions& options,
                                          const Progress& progress = {});

/// Returns a warning if several of the traces are site archives, since a replay uses the configuration of only one.
[[nodiscard]] std::vector<std::string> warnings_on_site_archives(const std::vector<std::filesystem::path>& traces);

/// Works as `read_start`, for a trace file or a site archive's jobs.
[[nodiscard]] std::string read_trace_start(const std::filesystem::path& trace);

}  // namespace readers
}  // namespace rackcast
