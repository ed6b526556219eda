#include "workloads/readers/slurm/site_archive.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/archive.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"
#include "workloads/calendar.hpp"
#include "workloads/readers/gzip.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast {
namespace {

constexpr std::string_view kManifestFormat = "rackcast-site/1";

std::string checked_time_zone(std::string name, const std::string& place) {
  try {
    (void)TimeZone(name);
  } catch (const InputError& error) {
    throw InputError(place,
                     fmt::format("{} Correct this line in the unpacked archive, or give --time-zone.", error.what()));
  }
  return name;
}

SiteManifest read_manifest(const std::filesystem::path& site, bool needs_time_zone) {
  const std::filesystem::path file = site / kSiteManifestFile;
  SiteManifest manifest;
  if (!file_exists(file)) return manifest;
  const std::string text = decode_text(read_file(file));
  for (readers::Lines lines(text); lines.next();) {
    const std::string_view line = trimmed(lines.line());
    if (line.empty() || line.starts_with('#')) continue;
    const std::string place = fmt::format("{}: line {}", file.string(), lines.number());
    if (!contains(line, "="))
      throw InputError(place, fmt::format("{} is not a setting. Write key=value.", in_quotes(line)));
    const std::string_view key = trimmed(split_once(line, '=').first);
    const std::string_view value = trimmed(split_once(line, '=').second);
    if (key == "format" && value != kManifestFormat) {
      throw InputError(place, fmt::format("the format is {}, and this version reads {}. Update Rackcast, or collect "
                                          "again with the script that \"rackcast collect\" prints.",
                                          in_quotes(value), kManifestFormat));
    }
    if (key == "time_zone" && needs_time_zone) manifest.time_zone = checked_time_zone(std::string(value), place);
    if (key == "warning") manifest.warnings.push_back(fmt::format("{}: {}", site.string(), printable(value)));
  }
  return manifest;
}

/// Returns the file or the member that holds a trace's jobs.
std::filesystem::path jobs_file_of(const std::filesystem::path& trace) {
  if (!is_site_archive(trace)) return trace;
  if (file_exists(trace / kSiteJobsFile)) return trace / kSiteJobsFile;
  std::string causes;
  for (const std::string& warning : read_manifest(trace, false).warnings) causes += "\n  " + warning;
  throw InputError(trace.string(),
                   fmt::format("there is no {} in it, so it has no jobs. Collect them with the script that \"rackcast "
                               "collect\" prints, or unpack the archive and name the trace.{}",
                               kSiteJobsFile, causes));
}

std::string read_jobs_member(const std::filesystem::path& member) {
  std::string bytes = read_member(member, limit::kTraceBytes);
  for (readers::Lines lines(bytes); lines.next();) {
    if (lines.line().size() > limit::kLineBytes) {
      throw InputError(fmt::format("{}: line {}", member.string(), lines.number()),
                       "longer than 16 MiB. Check that this is the right file.");
    }
  }
  return bytes;
}

}  // namespace

std::string_view collect_script() { return resource(std::string("collect/") + kCollectScriptName); }

bool is_site_archive(const std::filesystem::path& path) {
  if (std::error_code absent; !std::filesystem::is_directory(path, absent)) return is_archive(path);
  return file_exists(path / kSiteJobsFile) || file_exists(path / kSiteManifestFile);
}

SiteManifest read_site_manifest(const std::filesystem::path& site) { return read_manifest(site, true); }

std::vector<std::filesystem::path> trace_input_files(const std::filesystem::path& trace) {
  if (const auto archive = archive_of(trace)) return {*archive};
  if (is_site_archive(trace)) return {trace / kSiteJobsFile, trace / kSiteManifestFile};
  return {trace};
}

readers::TraceInput readers::read_trace_input(const std::filesystem::path& trace, const ReadOptions& options,
                                              const Progress& progress) {
  const std::filesystem::path file = jobs_file_of(trace);
  TraceInput input{.name = file.string(), .options = options};
  if (file != trace) {
    SiteManifest manifest = read_manifest(trace, !options.time_zone);
    if (manifest.time_zone) input.options.time_zone = manifest.time_zone;
    input.warnings = std::move(manifest.warnings);
  }
  input.bytes = is_member_path(file) ? read_jobs_member(file) : read_bytes(file, progress);
  return input;
}

std::vector<std::string> readers::warnings_on_site_archives(const std::vector<std::filesystem::path>& traces) {
  if (std::ranges::count_if(traces, is_site_archive) < 2) return {};
  return {
      "The jobs come from several archives, but a replay takes the configuration, outages and reservations from only "
      "one. Collect the whole period in one archive."};
}

std::string readers::read_trace_start(const std::filesystem::path& trace) {
  constexpr std::size_t kStartBytes = 65'536;
  const std::filesystem::path file = jobs_file_of(trace);
  if (!is_member_path(file)) return read_start(file);
  std::string bytes = read_member_start(file, kStartBytes);
  if (bytes.size() == kStartBytes && contains(bytes, "\n")) bytes.resize(bytes.rfind('\n') + 1);
  return decode_text(std::move(bytes));
}

}  // namespace rackcast
