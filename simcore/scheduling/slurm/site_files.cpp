#include "simcore/scheduling/slurm/site_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "hardware_db/support/archive.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/scheduling/slurm/scontrol.hpp"

namespace rackcast::slurm {
namespace {

enum class Subject : std::uint8_t { kNodes, kPartitions, kRules };

struct ScontrolFile {
  Subject subject;
  const char* name;
  const char* command;
};

constexpr std::array<ScontrolFile, 3> kScontrolFiles{
    {{Subject::kNodes, kScontrolNodeFile, "scontrol -a show node"},
     {Subject::kPartitions, kScontrolPartitionFile, "scontrol -a show partition"},
     {Subject::kRules, kScontrolConfigFile, "scontrol show config"}}};

bool is_one_file(const std::filesystem::path& path) {
  std::error_code absent;
  return file_exists(path) && !std::filesystem::is_directory(path, absent) && !is_archive(path);
}

Subject subject_of(const Statement& statement) {
  const std::string& key = statement.front().key;
  if (key == "nodename") return Subject::kNodes;
  return key == "partitionname" ? Subject::kPartitions : Subject::kRules;
}

bool covers(const std::vector<Statement>& statements, Subject subject) {
  return std::ranges::count(statements, subject, subject_of) > 0;
}

/// Adds what the scontrol files say about each subject on which the statements so far are silent.
void complete_from_scontrol(SiteFiles& site) {
  for (const auto& [subject, name, command] : kScontrolFiles) {
    const std::filesystem::path file = site.folder / name;
    if (covers(site.statements, subject) || !file_exists(file)) continue;
    std::vector<Statement> statements = parse_scontrol(decode_text(read_file(file)), file.string());
    if (!covers(statements, subject)) {
      throw InputError(file.string(),
                       fmt::format("this is not the text that scontrol prints. Save it with: {} > {}", command, name));
    }
    std::erase_if(statements, [&](const Statement& line) { return covers(site.statements, subject_of(line)); });
    site.statements.insert(site.statements.end(), statements.begin(), statements.end());
    if (subject == Subject::kNodes) site.nodes_from = file;
  }
  if (!covers(site.statements, Subject::kPartitions)) {
    site.warnings.push_back(fmt::format("With no {}, all partitions have the same priority, and none is the default.",
                                        kScontrolPartitionFile));
  }
  if (!covers(site.statements, Subject::kRules)) {
    site.warnings.push_back(fmt::format("With no {} or {}, jobs are scheduled by backfill in order of arrival.",
                                        kSlurmConfFile, kScontrolConfigFile));
  }
  add_partitions_of_nodes(site.statements);
}

}  // namespace

std::filesystem::path site_folder(const std::filesystem::path& folder_or_file) {
  return is_one_file(folder_or_file) ? folder_or_file.parent_path() : folder_or_file;
}

SiteFiles read_site_files(const std::filesystem::path& folder_or_file) {
  if (!file_exists(folder_or_file)) {
    throw InputError(folder_or_file.string(),
                     fmt::format("there is no such folder or file. Name the folder that holds {} or {}.",
                                 kSlurmConfFile, kScontrolNodeFile));
  }
  const std::filesystem::path first = is_one_file(folder_or_file) ? folder_or_file : folder_or_file / kSlurmConfFile;
  SiteFiles site{site_folder(folder_or_file), first};
  const std::string advice = fmt::format("scontrol -a show node > {}", kScontrolNodeFile);
  if (!file_exists(first) && !file_exists(site.folder / kScontrolNodeFile)) {
    throw InputError(first.string(), "no such file. Copy it from /etc/slurm, or run in this folder: " + advice);
  }
  const std::string text = file_exists(first) ? decode_text(read_file(first)) : "";
  if (trimmed(text).starts_with('{'))
    throw InputError(first.string(), "Slurm's JSON is not read. Save the plain text with: " + advice);
  const bool is_conf = !is_scontrol_output(text);
  site.statements = is_conf ? parse_statements(text, first) : parse_scontrol(text, first.string());
  const bool is_complete = is_conf && covers(site.statements, Subject::kNodes);
  if (!is_complete) complete_from_scontrol(site);
  if (!covers(site.statements, Subject::kNodes)) {
    throw InputError(first.string(), fmt::format("no NodeName line. {}ave the nodes beside it with: {}",
                                                 is_conf ? "Copy the files that it includes too, or s" : "S", advice));
  }
  return site;
}

std::vector<std::filesystem::path> configuration_files(const std::filesystem::path& folder_or_file) {
  const std::filesystem::path folder = site_folder(folder_or_file);
  std::vector<std::filesystem::path> files =
      conf_files(is_one_file(folder_or_file) ? folder_or_file : folder / kSlurmConfFile);
  for (const auto& file : conf_files(folder / kGresConfFile)) files.push_back(file);
  for (const ScontrolFile& file : kScontrolFiles) files.push_back(folder / file.name);
  return files;
}

}  // namespace rackcast::slurm
