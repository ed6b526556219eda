#include "simcore/scheduling/slurm/statements.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/archive.hpp"
#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/scheduling/slurm/slurm_site.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast::slurm {
namespace {

namespace fs = std::filesystem;

Statement parse_statement(std::string_view line, const std::string& place) {
  Statement statement;
  for (line = trimmed(line); !line.empty(); line = trimmed(line)) {
    if (!contains(line, "="))
      throw InputError(place, fmt::format("{} is not a setting. Write Key=Value.", in_quotes(line)));
    auto [name, rest] = split_once(line, '=');
    rest = trimmed(rest);
    const bool quoted = rest.starts_with('"');
    std::size_t end = std::min(quoted ? rest.find('"', 1) : rest.find_first_of(" \t"), rest.size());
    // A program's arguments follow it with no key of their own.
    if (!quoted && !contains(rest.substr(end), "=")) end = rest.size();
    const std::string_view value = quoted ? rest.substr(1, end - 1) : rest.substr(0, end);
    statement.push_back({std::string(trimmed(name)), lowercase(trimmed(name)), std::string(value), place});
    line = rest.substr(std::min(end + (quoted ? 1 : 0), rest.size()));
  }
  return statement;
}

/// The state of one walk through slurm.conf and the files that it includes.
struct Reading {
  fs::path folder;
  bool skips_errors = false;  ///< carries on past missing files and malformed lines, so as to find every file
  std::string cluster;
  std::vector<fs::path> open_files;
  std::vector<fs::path> sought;  ///< every file that was looked for, whether or not it exists
  std::vector<Statement> statements;
  std::size_t files = 0, bytes = 0;  // included so far

  [[nodiscard]] bool is_over_limits() const { return files > limit::kSlurmFiles || bytes > limit::kFileBytes; }
};

/// Finds the files that an Include line names. The folder is usually a copy made on another machine, so an absolute
/// path is looked for inside it first. An archive never includes a file from outside itself.
std::vector<fs::path> find_included(const fs::path& named, Reading& reading) {
  std::vector<fs::path> patterns;
  for (auto first = named.begin(); first != named.end(); ++first) {
    if (*first == "/") continue;
    fs::path& pattern = patterns.emplace_back(reading.folder);
    for (auto part = first; part != named.end(); ++part) pattern /= *part;
  }
  if (named.is_absolute() && !archive_of(reading.folder)) patterns.push_back(named);
  std::vector<fs::path> files;
  for (const auto& pattern : patterns) {
    files = files_matching(pattern);
    if (!files.empty()) break;
    if (!contains(named.string(), "*")) reading.sought.push_back(pattern);
  }
  reading.sought.insert(reading.sought.end(), files.begin(), files.end());
  return files;
}

/// Returns the text of a file. When errors are skipped, anything but a readable regular file counts as empty, so that
/// listing the files never drains a pipe.
std::string conf_text(const fs::path& file, const Reading& reading) {
  if (std::error_code absent; reading.skips_errors && !fs::is_regular_file(file, absent)) return {};
  try {
    return decode_text(read_file(file));
  } catch (const InputError&) {
    if (!reading.skips_errors) throw;
    return {};
  }
}

void read_into(std::string_view text, const fs::path& file, Reading& reading);

// NOLINTNEXTLINE(misc-no-recursion): includes nest, and a loop of them is refused
void include(std::string name, const std::string& place, Reading& reading) {
  std::erase(name, '"');
  if (const auto at = name.find("%c"); at != std::string::npos) name.replace(at, 2, reading.cluster);
  const auto files = find_included(name, reading);
  if (files.empty() && !contains(name, "*")) {
    throw InputError(place,
                     fmt::format("the included file {} is missing. Copy it beside slurm.conf.", in_quotes(name)));
  }
  for (const auto& file : files) {
    if (!reading.skips_errors && !is_member_path(file)) require_readable(file);
    ++reading.files;
    if (reading.is_over_limits())
      throw InputError(place, "the includes come to over 1,000 files or 64 MiB. Check what they name.");
    std::error_code counts_as_another;
    if (std::ranges::none_of(reading.open_files, [&](const fs::path& open) {
          return open == file || fs::equivalent(open, file, counts_as_another);
        })) {
      read_into(conf_text(file, reading), file, reading);
    } else if (!contains(name, "*") && !reading.skips_errors) {
      throw InputError(place, fmt::format("{} includes itself. Remove this line.", in_quotes(name)));
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): see include
void read_line(const std::string& line, const std::string& place, Reading& reading) {
  if (const std::string start = lowercase(line.substr(0, 8)); start == "include " || start == "include\t") {
    include(std::string(trimmed(std::string_view(line).substr(8))), place, reading);
  } else if (!line.empty()) {
    const Setting& first = reading.statements.emplace_back(parse_statement(line, place)).front();
    if (first.key == "clustername") reading.cluster = first.value;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): see include
void read_into(std::string_view text, const fs::path& file, Reading& reading) {
  reading.bytes += text.size();
  reading.open_files.push_back(file);
  std::string line;
  for (readers::Lines lines(text); lines.next();) {
    line += trimmed(split_once(lines.line(), '#').first);
    if (line.ends_with('\\')) {
      line.pop_back();
      if (readers::Lines ahead = lines; ahead.next()) {
        if (ahead.line().starts_with(' ') || ahead.line().starts_with('\t')) line += line.ends_with(',') ? "" : " ";
        continue;
      }
    }
    try {
      read_line(line, fmt::format("{}: line {}", file.string(), lines.number()), reading);
    } catch (const InputError&) {
      if (!reading.skips_errors) throw;
      if (reading.is_over_limits()) break;
    }
    line.clear();
  }
  reading.open_files.pop_back();
}

}  // namespace

void Setting::fail(std::string_view cause_and_fix) const {
  throw InputError(place, fmt::format("{}: {}", printable(name), cause_and_fix));
}

double Setting::number(double least, double most) const {
  const auto parsed = to_number(value);
  if (!parsed || *parsed < least || *parsed > most) {
    fail(fmt::format("found {}. Write a number from {} to {}.", in_quotes(value), least, most));
  }
  return *parsed;
}

bool Setting::has(std::string_view word) const {
  return contains(',' + lowercase(value) + ',', fmt::format(",{},", word));
}

std::vector<std::string> Setting::hosts() const {
  if (std::ranges::any_of(value, [](char c) { return c == '=' || static_cast<unsigned char>(c) >= 0x80; }))
    fail(fmt::format("{} is not a list of hosts. Use plain letters, digits and spaces.", in_quotes(value)));
  try {
    return expand_host_list(value);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

const Setting* find_setting(const Statement& statement, std::string_view key) {
  const auto found = std::ranges::find(statement, key, &Setting::key);
  return found == statement.end() ? nullptr : &*found;
}

std::vector<Statement> read_statements(const fs::path& file) {
  return parse_statements(decode_text(read_file(file)), file);
}

std::vector<Statement> parse_statements(std::string_view text, const fs::path& file) {
  Reading reading{.folder = file.parent_path()};
  read_into(text, file, reading);
  return std::move(reading.statements);
}

std::vector<fs::path> conf_files(const fs::path& file) {
  Reading reading{.folder = file.parent_path(), .skips_errors = true, .sought = {file}};
  read_into(conf_text(file, reading), file, reading);
  return std::move(reading.sought);
}

}  // namespace rackcast::slurm
