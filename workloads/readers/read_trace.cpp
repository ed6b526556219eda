#include "workloads/readers/read_trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <set>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/monitoring/series/join_monitoring.hpp"
#include "workloads/readers/focus/charges.hpp"
#include "workloads/readers/formats.hpp"
#include "workloads/readers/merge.hpp"
#include "workloads/readers/rows.hpp"
#include "workloads/readers/slurm/site_archive.hpp"
#include "workloads/readers/slurm/submit_line.hpp"

namespace rackcast {
namespace {

using namespace readers;  // NOLINT(google-build-using-namespace)

struct Format {
  const char* name;
  bool (*matches)(const Source&);
  void (*read)(const Source&);
  bool reads_map;     ///< `--map` names its columns; in other formats, `--map` copies one field to another
  bool is_scheduler;  ///< a scheduler's own log, with Unix times and unique ids, and GPUs only if tracked
  std::string_view advice;
};

constexpr const char* kFocusFormat = "focus";

constexpr std::array<Format, 8> kFormats{{
    {"grid-engine", is_grid_engine, read_grid_engine, false, true,
     "Use the file accounting in the cell's folder common."},
    {"sacct-json", is_sacct_json, read_sacct_json, false, true, kSacctAdvice},
    {"lsf", is_lsf, read_lsf, false, true, "Use an lsb.acct file with JOB_FINISH records."},
    {"pbs", is_pbs, read_pbs, false, true, "Use a file from server_priv/accounting with E records."},
    {"swf", is_swf, read_swf, false, false, "Each line needs a submit time, a run time and a processor count."},
    {kFocusFormat, is_focus, read_focus, false, false, ""},
    {"sacct", is_sacct_text, read_sacct_text, true, true, kSacctAdvice},
    {"csv", [](const Source&) { return true; }, read_csv, true, false,
     "Correct those rows, or name other columns with --map."},
}};

void refuse_binary(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw InputError(name, "this is a workbook or a zip archive. Save the sheet as CSV, or unpack the archive.");
  }
  if (bytes.starts_with("PAR1") && bytes.ends_with("PAR1"))
    throw InputError(name, "this is a Parquet file. Export it as CSV, which may be gzipped.");
  if (bytes.starts_with("BZh9") ||
      bytes.starts_with("\xfd"
                        "7zXZ") ||
      bytes.starts_with("\x28\xb5\x2f\xfd")) {
    throw InputError(name, "only gzip is read directly. Unpack the file first.");
  }
}

/// For a log without columns, "gpus=cpus" or "class=partition" copies one field to another.
void copy_field(Trace& trace, const std::string& field, const std::string& from) {
  static const std::map<std::string, Label Job::*> labels{{"user", &Job::user},           {"account", &Job::account},
                                                          {"partition", &Job::partition}, {"qos", &Job::qos},
                                                          {"name", &Job::name},           {"class", &Job::job_class}};
  if (field == "gpus" && trace.format == "swf" && to_number(from)) return;  // the reader has used it
  if (field == "gpus" && (from == "cpus" || from == "nodes")) {
    for (Job& job : trace.jobs) job.gpus = from == "cpus" ? job.cpus : std::optional<float>(job.nodes);
  } else if (labels.contains(field) && labels.contains(from)) {
    for (Job& job : trace.jobs) job.*labels.at(field) = job.*labels.at(from);
  } else {
    throw InputError(trace.name,
                     fmt::format("a {} log has no column {} for {}. Map gpus to cpus or nodes, or one of user, "
                                 "account, partition, qos, name and class to another.",
                                 trace.format, in_quotes(from), field));
  }
}

/// The files that have been read. Those of a cloud bill stay apart, because one job may have rows in several of them.
struct TraceFiles {
  std::vector<Part> logs;
  std::deque<BillFile> bills;
  SubmitLines submit_lines;
  std::vector<Trace> submit_line_files;  ///< the rows and warnings of the files that have only submit lines
};

/// Returns the last position that a format's reader will give to `TraceBuilder::at`. JSON counts jobs and not lines.
std::size_t last_position_in(std::string_view text, const Format& format) {
  const std::string_view mark = format.read == read_sacct_json ? "\"submission\"" : "\n";
  std::size_t count = 0;
  for (std::size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at + 1)) ++count;
  return count;
}

void read_part(std::string bytes, const std::string& name, const ReadOptions& options, TraceFiles& files,
               const Progress& progress) {
  const std::vector<std::string> fields = mappable_fields();
  for (const auto& [field, column] : options.map) {
    if (std::ranges::find(fields, field) == fields.end())
      throw InputError(name, "the map names an " + unknown("field", field, fields));
  }
  refuse_binary(bytes, name);
  const std::string text = decode_text(std::move(bytes));
  if (trimmed(text).empty()) throw InputError(name, fmt::format("the file is empty. {}", kSacctAdvice));

  CellReader cells(options);
  while (true) {
    TraceBuilder out(name);
    out.keep_join_keys(!options.monitoring.empty());
    BillFile bill;
    const Source source{text, options, cells, out, bill, &files.submit_lines};
    const Format& format = *std::ranges::find_if(kFormats, [&](const Format& f) { return f.matches(source); });
    if (progress) out.report_to(progress, last_position_in(text, format));
    format.read(source);
    if (cells.settle(text, name)) continue;
    if (format.read == read_focus) {
      bill.unread = std::move(out).finish_rows();
      files.bills.push_back(std::move(bill));
      return;
    }
    if (out.trace().jobs.empty() && out.trace().skipped.contains(std::string(kSubmitLineRow))) {
      files.submit_line_files.push_back(std::move(out).finish_rows());
      return;
    }

    Trace trace = std::move(out).finish(format.advice);
    trace.format = format.name;
    trace.time_zone = options.time_zone.value_or("UTC");
    const bool unix_times = format.reads_map && trace.jobs.front().submit > 25 * kYear;
    if (format.is_scheduler || cells.saw_dates() || unix_times) trace.origin = Seconds{};
    // Every job uses a core, so a column of zeros means that cores were not recorded.
    if (std::ranges::all_of(trace.jobs, [](const Job& job) { return job.cpus == 0; })) {
      for (Job& job : trace.jobs) job.cpus.reset();
    }
    const bool tracks_gpus_by_omission = format.is_scheduler && !options.map.contains("gpus");
    for (const auto& [field, from] : options.map) {
      if (!format.reads_map) copy_field(trace, field, from);
    }
    files.logs.push_back({std::move(trace), format.is_scheduler, tracks_gpus_by_omission});
    return;
  }
}

Part part_of_bill(const std::deque<BillFile>& files, const ReadOptions& options) {
  Trace trace = join_bill_files(files);
  trace.format = kFocusFormat;
  trace.time_zone = options.time_zone.value_or("UTC");
  for (const auto& [field, from] : options.map) copy_field(trace, field, from);
  return {std::move(trace)};
}

void add_coverage_warnings(Trace& trace) {
  const auto unknown_gpus =
      static_cast<std::size_t>(std::ranges::count_if(trace.jobs, [](const Job& job) { return !job.gpus; }));
  if (unknown_gpus == trace.jobs.size() && trace.format.starts_with("sacct")) {
    trace.warnings.emplace_back(
        "No job names a GPU, so GPU use is unknown. Slurm records it in AllocTRES once slurm.conf has "
        "AccountingStorageTRES=gres/gpu.");
  } else if (unknown_gpus > 0 && unknown_gpus < trace.jobs.size()) {
    trace.warnings.push_back(
        fmt::format("GPU use is unknown for {}, so there is no total.", counted(unknown_gpus, "job")));
  }
  std::set<std::string> clusters;
  for (const Job& job : trace.jobs) {
    if (job.cluster != 0) clusters.insert(in_quotes(trace.labels[job.cluster]));
  }
  if (clusters.size() > 1) {
    trace.warnings.push_back(
        fmt::format("The jobs of {} are treated as one workload.", listed({clusters.begin(), clusters.end()}, "and")));
  }
}

void warn_of_similar_accounts(Trace& trace) {
  std::vector<bool> seen(trace.labels.size());
  std::map<std::string, Label> by_key;
  for (const Job& job : trace.jobs) {
    if (job.account == 0 || seen[job.account]) continue;
    seen[job.account] = true;
    const std::string& name = trace.labels[job.account];
    const auto [first, added] = by_key.try_emplace(column_key(name), job.account);
    if (added || std::ranges::none_of(name, is_letter)) continue;
    trace.warnings.push_back(
        fmt::format("The accounts {} and {} are counted separately. If they are the same account, correct the file.",
                    in_quotes(trace.labels[first->second]), in_quotes(name)));
    return;
  }
}

Trace finish(TraceFiles files, const ReadOptions& options) {
  if (!files.bills.empty()) files.logs.push_back(part_of_bill(files.bills, options));
  if (files.logs.empty()) {
    throw InputError(files.submit_line_files.front().name,
                     fmt::format("it has submit lines but no times. Give it together with the jobs. {}", kSacctAdvice));
  }
  Trace trace = merge(std::move(files.logs));
  for (const Trace& file : files.submit_line_files) add_row_counts(trace, file);
  files.submit_lines.join_to(trace);
  trace.sort_by_submit();
  if (trace.bill && trace.span() > 1.1 * trace.bill->period) {
    trace.warnings.push_back(
        fmt::format("The bill covers {} of a trace of {}, so demand is underestimated. Give files of the same period.",
                    in_words(trace.bill->period), in_words(trace.span())));
  }
  add_coverage_warnings(trace);
  if (trace.format == "csv") warn_of_similar_accounts(trace);  // a scheduler's account names have no typos
  return trace;
}

/// Returns the size of each file, or 1 for a pipe or a folder.
std::vector<double> file_sizes(const std::vector<std::filesystem::path>& files) {
  std::vector<double> sizes;
  sizes.reserve(files.size());
  for (const std::filesystem::path& file : files) {
    std::error_code unknown;
    const std::uintmax_t size = std::filesystem::file_size(file, unknown);
    sizes.push_back(unknown ? 1 : static_cast<double>(size));
  }
  return sizes;
}

}  // namespace

Trace read_trace(const std::vector<std::filesystem::path>& files, const ReadOptions& options) {
  return read_trace(files, options, {});
}

Trace read_trace(const std::vector<std::filesystem::path>& files, const ReadOptions& options,
                 const Progress& progress) {
  if (files.empty()) throw InputError("no trace was named. Give at least one accounting file.");
  TraceFiles read;
  read.logs.reserve(files.size());
  std::size_t jobs = 0;
  std::vector<std::string> warnings = warnings_on_site_archives(files);
  const auto [reading, merging, joining] = split_progress(progress, 95, 5, options.monitoring.empty() ? 0 : 200);
  const std::vector<double> sizes = file_sizes(files);
  for (std::size_t index = 0; index < files.size(); ++index) {
    const std::filesystem::path& file = files[index];
    const auto [loading, parsing] = split_progress(progress_part(reading, sizes, index), 1, 9);
    const std::size_t logs = read.logs.size();
    TraceInput input = read_trace_input(file, options, loading);
    read_part(std::move(input.bytes), input.name, input.options, read, parsing);
    warnings.insert(warnings.end(), input.warnings.begin(), input.warnings.end());
    if (read.logs.size() > logs) jobs += read.logs.back().trace.jobs.size();
    if (jobs > limit::kJobs)
      throw InputError(file.string(), "this brings the jobs to over 20 million. Name fewer files.");
  }
  Trace trace = finish(std::move(read), options);
  trace.warnings.insert(trace.warnings.begin(), warnings.begin(), warnings.end());
  report_progress(merging, 1);
  join_monitoring(trace, options, joining);
  return trace;
}

Preview preview_trace(const std::filesystem::path& file, const ReadOptions& options) {
  constexpr std::size_t kRows = 5;
  std::string text = read_trace_start(file);
  // Keep 30 lines, not counting SWF comments: enough to get past any title rows, and quick to parse.
  std::size_t end = 0;
  for (int rows = 0; rows < 30 && (end = text.find('\n', end + 1)) != std::string::npos;)
    rows += text[end + 1] == ';' ? 0 : 1;
  if (end != std::string::npos) text.resize(end + 1);
  ReadOptions valid = options;
  const std::vector<std::string> fields = mappable_fields();
  std::erase_if(valid.map, [&](const auto& entry) { return std::ranges::count(fields, entry.first) == 0; });
  CellReader cells({});
  TraceBuilder out(file.string());
  BillFile bill;
  const Source source{text, valid, cells, out, bill};
  const Format& format = *std::ranges::find_if(kFormats, [&](const Format& f) { return f.matches(source); });
  Preview preview{format.name};
  try {
    if (format.reads_map) preview_table(source, kRows, preview);
  } catch (const InputError&) {
    preview.header.clear();  // reading the whole trace reports the error
  }
  if (!preview.rows.empty()) return preview;
  for (Lines lines(text); preview.header.empty() && preview.rows.size() < kRows && lines.next();) {
    if (!is_empty_row(lines.line()) && !lines.line().starts_with(';'))
      preview.rows.push_back({printable(lines.line().substr(0, 300))});
  }
  return preview;
}

Trace parse_trace(std::string bytes, const std::string& name, const ReadOptions& options) {
  TraceFiles read;
  read_part(std::move(bytes), name, options, read, {});
  return finish(std::move(read), options);
}

}  // namespace rackcast
