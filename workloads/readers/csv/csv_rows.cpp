// Reads any delimited table of jobs, as a script or a spreadsheet saves it.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/large.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/csv_columns.hpp"
#include "workloads/readers/formats.hpp"
#include "workloads/readers/job_values.hpp"
#include "workloads/readers/rows.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast::readers {
namespace {

struct Layout {
  Lines lines;  ///< positioned at the header line
  char delimiter;
  std::vector<std::string> header;
  CsvColumns columns;
};

bool is_comment(std::string_view line) { return line.starts_with('#') || line.starts_with("\"#"); }

/// Returns whether the row is a spreadsheet's row of totals, which would otherwise be read as one huge job.
bool is_summary(const std::vector<std::string_view>& row, const CsvColumns& columns) {
  const auto first = std::ranges::find_if(row, [](std::string_view cell) { return !cell.empty(); });
  if (first == row.end() || first->size() > 12 || !is_letter(first->front())) return false;
  const auto& submit = columns[Field::kSubmit];
  if (submit && submit->index < row.size() && contains(row[submit->index], ":"))
    return false;  // a row of totals has no time of day
  return contains(" total totals grandtotal subtotal sum average mean summe gesamt totaal jumlah ",
                  ' ' + column_key(*first) + ' ');
}

Layout layout_without_header(const Source& source) {
  Lines first(source.text);
  while (first.next() && (is_empty_row(first.line()) || is_comment(first.line()))) {
  }
  const auto& names = source.options.columns;
  for (const char delimiter : {'\t', '|', ';', ',', ' '}) {
    Lines lines = first;
    if (QuotedRow(delimiter).split(lines).size() >= names.size()) {
      return {Lines(source.text), delimiter, names, {names, source.options.map}};
    }
  }
  source.out.at(first.number());
  source.out.fail(
      fmt::format("the row has fewer cells than the {} columns given. Name one for each cell.", names.size()));
}

/// Finds the header and the delimiter: the line near the top that names the most job fields. This skips title rows.
Layout find_layout(const Source& source) {
  if (!source.options.columns.empty()) return layout_without_header(source);
  constexpr std::size_t kLinesToSearch = 200;
  constexpr std::size_t kLongestHeader = 20'000;
  std::optional<Layout> best;
  for (Lines lines(source.text); lines.next() && lines.number() <= kLinesToSearch;) {
    if (lines.line().size() > kLongestHeader || std::ranges::none_of(lines.line(), is_letter)) continue;
    for (const char delimiter : {',', ';', '\t', '|', ' '}) {
      if (delimiter == ' ' && lines.line().find_first_of(",;\t|#") != std::string_view::npos) continue;
      Layout layout{lines, delimiter, {}, {{}, {}}};
      QuotedRow row(delimiter);
      for (const auto cell : row.split(layout.lines)) layout.header.emplace_back(cell);
      layout.columns = {layout.header, source.options.map};
      if (layout.columns.complaint().empty()) return layout;
      if (delimiter == ' ' || is_comment(lines.line()) || layout.header.size() < 2) continue;
      if (!best || layout.columns.matched() > best->columns.matched()) best = std::move(layout);
    }
  }
  if (!best) {
    source.out.fail(
        fmt::format("this is not a job log that Rackcast can read: sacct, SWF, PBS, Torque, LSF or a CSV table. "
                    "If it has no header, name its columns with --columns. {}",
                    kSacctAdvice));
  }
  return std::move(*best);
}

class CsvRowReader {
 public:
  CsvRowReader(const Source& source, const CsvColumns& columns)
      : cells_(source.cells), out_(source.out), columns_(columns) {}

  /// Marks GPU use as unknown if the GPU column is empty throughout, which does not mean that no job used a GPU.
  void finish() {
    if (saw_gpu_count_ || columns_[Field::kGpuShare]) return;
    for (Job& job : out_.trace().jobs) job.gpus.reset();
  }

  void read(const std::vector<std::string_view>& row) {
    row_ = &row;
    fault_ = nullptr;
    Job job;
    const bool running = read_times(job);
    if (never_started_) return out_.skip(kNeverStarted);
    read_resources(job);
    if (fault_ != nullptr) return out_.reject(fault_, faulty_cell_);
    read_names(job);
    job.ended = run_end_of(cell(Field::kState));
    job.array_throttle = to_throttle(cells_.number(cell(Field::kArrayThrottle)));
    if (running) return out_.add_running(std::move(job));
    const bool unfinished =
        is_running_state(cell(Field::kState)) || (columns_[Field::kEnd] && is_blank(cell(Field::kEnd)));
    unfinished ? out_.add_unfinished(std::move(job)) : out_.add(std::move(job));
  }

 private:
  [[nodiscard]] std::string_view cell(Field field) const {
    const auto& column = columns_[field];
    return column && column->index < row_->size() ? (*row_)[column->index] : std::string_view{};
  }

  [[nodiscard]] std::optional<Seconds> time_unit(Field field) const {
    const auto unit = columns_[field].value_or(Column{}).unit;
    return unit ? std::optional(Seconds(*unit)) : std::nullopt;
  }

  void fault(const char* reason, std::string_view value = {}) {
    if (fault_ != nullptr) return;
    fault_ = reason;
    faulty_cell_ = value;
  }

  /// Parses a cell. Returns nullopt if it is blank, and also marks the row as invalid if it is unreadable.
  template <typename Parse>
  auto parsed(Field field, const char* reason, Parse parse) -> decltype(parse(std::string_view{})) {
    const std::string_view text = cell(field);
    if (is_blank(text)) return std::nullopt;
    auto value = parse(text);
    if (!value) fault(reason, text);
    return value;
  }

  std::optional<Moment> moment(Field field, const char* reason) {
    auto time = parsed(field, reason, [&](auto text) { return cells_.moment(text, time_unit(field)); });
    if (time && time->earlier > Seconds(1e10) && !time_unit(field)) {
      out_.fail(
          fmt::format("{} is too large for a time in seconds. Give the column's unit, as in --map submit=COLUMN:ms "
                      "or :us (\"map\" in a plan).",
                      in_quotes(cell(field))));
    }
    return time;
  }

  std::optional<Seconds> duration(Field field, const char* reason) {
    return parsed(field, reason, [&](auto text) {
      const auto time = cells_.duration(text, time_unit(field));
      if (!time && std::ranges::count(text, ':') == 1 && cells_.duration(text, kHour)) {
        out_.fail(
            fmt::format("{} may start with hours or with minutes. Say which, as in --map runtime=COLUMN:h or :min "
                        "(\"map\" in a plan).",
                        in_quotes(text)));
      }
      return time;
    });
  }

  /// Returns whether the job was still running.
  bool read_times(Job& job) {
    const auto submit = moment(Field::kSubmit, "unreadable submit time");
    const auto start = moment(Field::kStart, "unreadable start time");
    const auto end = moment(Field::kEnd, "unreadable end time");
    const auto runtime = duration(Field::kRuntime, "unreadable run time");
    job.wait = duration(Field::kWait, "unreadable wait");
    if (job.wait == Seconds(-1)) job.wait.reset();
    if (submit) {
      job.submit = submit->earlier;
    } else if (start && job.wait) {
      job.submit = start->earlier - *job.wait;
    } else {
      fault("no submit time");
    }
    if (start) job.wait = start->from(job.submit) - job.submit;
    const auto eligible = moment(Field::kEligible, "unreadable eligible time");
    job.eligible = eligible ? eligible->from(job.submit) : job.submit;
    if (!contains(" unlimited infinite inf partition_limit ", ' ' + lowercase(cell(Field::kTimeLimit)) + ' ')) {
      job.time_limit = duration(Field::kTimeLimit, "unreadable time limit");
    }

    const bool has_run = runtime && *runtime > Seconds{};
    const bool tells_starts = columns_[Field::kStart] || columns_[Field::kWait];
    never_started_ = fault_ == nullptr && tells_starts && !job.wait && (columns_[Field::kStart] ? !has_run : !runtime);
    const Seconds began = job.submit + job.wait.value_or(Seconds{});
    if (runtime || end) job.runtime = runtime ? *runtime : end.value_or(Moment{}).from(began) - began;
    if (!runtime && !(job.wait && columns_[Field::kEnd])) fault("no run time");
    return !runtime && !end;
  }

  std::optional<double> amount(Field field, const char* reason) {
    const auto value = parsed(field, reason, [&](auto text) { return cells_.number(text); });
    return value ? std::optional(*value * columns_[field].value_or(Column{}).unit.value_or(1)) : std::nullopt;
  }

  void read_resources(Job& job) {
    auto gpus = amount(Field::kGpus, "unreadable GPU count");
    saw_gpu_count_ |= gpus.has_value();
    if (columns_[Field::kGpus] && cell(Field::kGpus).empty()) {
      gpus = 0;
      if (fault_ == nullptr) out_.note("an empty GPU cell was taken as a job without GPUs");
    }
    const auto share = amount(Field::kGpuShare, "unreadable GPU share");
    if (share && *share > 0 && gpus.value_or(1) == 1) gpus = share;
    if (gpus) job.gpus = static_cast<float>(*gpus);
    if (const auto cpus = amount(Field::kCpus, "unreadable core count")) job.cpus = static_cast<float>(*cpus);
    if (const auto nodes = amount(Field::kNodes, "unreadable node count")) {
      job.nodes = static_cast<int>(std::ceil(std::clamp(*nodes, -1.0, 1e9)));
    }
    const std::string_view memory = cell(Field::kMemory);
    if (is_blank(memory)) return;
    const auto unit = columns_[Field::kMemory].value_or(Column{}).unit;
    const auto plain = cells_.number(memory);
    const auto size = plain ? std::optional(*plain * unit.value_or(0) * kMebibyte) : parse_size(memory, kMebibyte);
    if (size && (unit || !plain)) {
      job.memory_mib = static_cast<float>(*size / kMebibyte);
    } else {
      out_.note("memory with no known unit was left out. Give one, as in --map memory=COLUMN:gb");
    }
  }

  /// Drops the apostrophe that keeps a spreadsheet from taking text for a formula.
  [[nodiscard]] std::string_view text(Field field) const {
    const std::string_view value = cell(field);
    return value.size() > 1 && value[0] == '\'' && contains("=+-@", value.substr(1, 1)) ? value.substr(1) : value;
  }

  void read_names(Job& job) {
    job.id = text(columns_[Field::kId] ? Field::kId : Field::kName);
    job.user = out_.label(text(Field::kUser));
    job.account = out_.label(text(Field::kAccount));
    job.partition = out_.label(text(Field::kPartition));
    job.qos = out_.label(text(Field::kQos));
    job.name = out_.label(text(Field::kName));
    job.job_class = out_.label(text(Field::kClass));
    job.gpu_type = out_.label(text(Field::kGpuType));
    const Label given = out_.label(text(Field::kAllocatedGpuType));
    job.allocated_gpu_type = given != job.gpu_type ? given : 0;
    const auto if_set = [&](Field field) {
      return is_blank(cell(field)) || cell(field) == "(null)" ? "" : text(field);
    };
    job.reservation = out_.label(if_set(Field::kReservation));
    job.dependency = out_.label(if_set(Field::kDependency));
  }

  CellReader& cells_;
  TraceBuilder& out_;
  const CsvColumns& columns_;
  const std::vector<std::string_view>* row_ = nullptr;
  const char* fault_ = nullptr;
  std::string_view faulty_cell_;
  bool never_started_ = false;
  bool saw_gpu_count_ = false;
};

/// Rejects times that look like spreadsheet serial dates (days since 1899). Read as seconds, a year of them would span
/// six minutes.
void refuse_serial_dates(const Source& source, const Layout& layout) {
  const auto& jobs = source.out.trace().jobs;
  const auto& column = layout.columns[Field::kSubmit];
  const auto is_serial = [](const Job& job) { return job.submit > Seconds(36526) && job.submit < Seconds(55000); };
  const auto has_fraction = [](const Job& job) { return job.submit.value() != std::floor(job.submit.value()); };
  if (!column || column->unit || !std::ranges::all_of(jobs, is_serial) || std::ranges::none_of(jobs, has_fraction))
    return;
  source.out.at(0);
  source.out.fail(
      fmt::format("the submit times look like a spreadsheet's day numbers. Give the unit of each time column: "
                  "--map submit={}:d for days, or :s for seconds (\"map\" in a plan).",
                  printable(layout.header[column->index])));
}

}  // namespace

void preview_table(const Source& source, std::size_t rows, Preview& preview) {
  Layout layout = find_layout(source);
  preview.header = layout.header;
  const std::vector<std::string> fields = mappable_fields();
  for (std::size_t field = 0; field < kFieldCount && preview.format == "csv"; ++field) {
    if (const auto& column = layout.columns[static_cast<Field>(field)])
      preview.columns[fields[field]] = layout.header[column->index];
  }
  QuotedRow splitter(layout.delimiter);
  while (preview.rows.size() < rows && layout.lines.next()) {
    if (is_empty_row(layout.lines.line())) continue;
    const auto& cells = splitter.split(layout.lines);
    preview.rows.emplace_back(cells.begin(), cells.end()).resize(layout.header.size());
  }
}

void read_csv(const Source& source) {
  TraceBuilder& out = source.out;
  Layout layout = find_layout(source);
  out.at(layout.lines.number());
  if (!layout.columns.complaint().empty()) {
    out.fail(fmt::format("{} If the file has no header, name its columns with --columns. Is it from Slurm? {}",
                         layout.columns.complaint(), kSacctAdvice));
  }
  if (layout.delimiter == ';') source.cells.doubt_points();
  reserve_large(out.trace().jobs, most_rows(source.text));

  CsvRowReader reader(source, layout.columns);
  QuotedRow splitter(layout.delimiter);
  const std::size_t width = layout.header.size();
  for (Lines& lines = layout.lines; lines.next();) {
    if (is_empty_row(lines.line())) continue;
    out.at(lines.number());
    const auto& row = splitter.split(lines);
    if (is_comment(lines.line()) && row.size() != width) continue;
    const bool overflows = std::any_of(row.begin() + static_cast<std::ptrdiff_t>(std::min(width, row.size())),
                                       row.end(), [](std::string_view cell) { return !cell.empty(); });
    if (std::ranges::equal(row, layout.header)) {
      out.skip(kRepeatedHeader);
    } else if (is_summary(row, layout.columns)) {
      out.skip("row of totals");
    } else if (overflows) {
      out.reject("more cells than the header", lines.line());
    } else if (row.size() < width && lines.is_last() && !source.text.ends_with('\n') && !layout.header.back().empty()) {
      out.reject(kCutShort, lines.line());
    } else {
      reader.read(row);
    }
  }
  reader.finish();
  refuse_serial_dates(source, layout);
}

}  // namespace rackcast::readers
