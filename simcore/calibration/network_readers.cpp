#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "hardware_db/support/text.hpp"
#include "simcore/calibration/readers.hpp"

namespace rackcast::readers {
namespace {

using Words = std::vector<std::string_view>;

std::size_t index_of(const Words& words, std::string_view word) {
  return static_cast<std::size_t>(std::ranges::find(words, word) - words.begin());
}

std::string_view after(const Words& words, std::string_view word) {
  const std::size_t at = index_of(words, word) + 1;
  return at < words.size() ? words[at] : "";
}

void note_lost_rows(const std::vector<std::string>& lines, Readings& into) {
  if (lines.empty()) return;
  into.notes.push_back(fmt::format(
      "{} broken, and left out: line {}.", counted(lines.size(), "row") + (lines.size() == 1 ? " is" : " are"),
      listed({lines.begin(), lines.begin() + std::min<std::ptrdiff_t>(5, std::ssize(lines))}, "and")));
}

/// One run of one collective. A log may hold several, and NCCL's own lines fall anywhere among them.
struct NcclRun {
  std::string name;
  Words columns;
  std::set<std::string_view> logging_hosts, gpu_names;
  /// For each host name, the number of ranks on each device number and bus id.
  std::map<std::string_view, std::map<std::pair<std::string_view, std::string_view>, int>> listed_hosts;
  int listed_ranks = 0, logged_ranks = 0, logged_devices = 0;
  std::vector<Reading> rows;
  double bus_factor = 0, fastest = 0;  ///< from the row with the most digits
  bool sums = true, wrong = false;

  void take_device(const Words& words, std::string_view line) {
    ++listed_ranks;
    const std::string_view bus_id = split_once(split_once(line.substr(line.find("Rank")), '[').second, ']').first;
    ++listed_hosts[after(words, "on")][{after(words, "device"), bus_id}];
    if (const std::size_t bus = line.rfind(']'); bus != std::string_view::npos)
      gpu_names.insert(trimmed(line.substr(bus + 1)));
  }

  void take_log(const Words& words) {
    const auto host =
        std::ranges::find_if(words, [](std::string_view word) { return std::ranges::count(word, ':') == 2; });
    if (host != words.end()) logging_hosts.insert(split_once(*host, ':').first);
    const auto whole = [&](const char* key) {
      return static_cast<int>(std::clamp(to_number(after(words, key)).value_or(-1), -1.0, 1e6));
    };
    logged_ranks = std::max(logged_ranks, whole("nranks"));
    logged_devices = std::max(logged_devices, whole("cudaDev") + 1);
  }

  /// Reads the first of a row's two timings, which is the out-of-place one.
  bool take_row(const Words& words) {
    const std::size_t bus = index_of(columns, "busbw");
    if (bus < 2 || words.size() <= bus + 1) return false;
    const auto size = to_number(words[0]);
    const auto microseconds = to_number(words[bus - 2]);
    const auto algorithm = to_number(words[bus - 1]);
    const auto on_bus = to_number(words[bus]);
    if (!size || !microseconds || !algorithm || !on_bus || *microseconds < 1e-3 || *microseconds > 1e12 || *size > 1e15)
      return false;
    for (std::size_t at = 0; at < std::min(columns.size(), words.size()); ++at) {
      if (columns[at] == "#wrong" && to_number(words[at]) > 0) wrong = true;
      if (columns[at] == "redop" && words[at] == "none") sums = false;
      if (columns[at] == "root" && words[at] != "-1") sums = false;
    }
    if (index_of(columns, "redop") == columns.size()) sums = false;
    if (*algorithm > fastest) {
      fastest = *algorithm;
      bus_factor = *on_bus / *algorithm;
    }
    if (*size >= 1)
      rows.push_back({.test = "all-reduce", .size = *size, .effort{0, *size}, .seconds = *microseconds * 1e-6});
    return true;
  }

  /// Only an all-reduce among n ranks has a bus factor of 2(n-1)/n, so the factor checks or else gives their number.
  [[nodiscard]] std::optional<int> all_reduce_ranks() const {
    if (!sums || (!name.empty() && !name.starts_with("all_reduce"))) return std::nullopt;
    const double slack = 0.002 + 0.02 / std::max(fastest, 1e-9);
    int ranks = listed_ranks > 0 ? listed_ranks : logged_ranks;
    if (ranks == 0 && bus_factor < 2) ranks = static_cast<int>(std::min(1e6, std::round(2 / (2 - bus_factor))));
    return ranks > 1 && std::abs(bus_factor - 2.0 * (ranks - 1) / ranks) <= slack ? std::optional(ranks) : std::nullopt;
  }

  /// nccl-tests cuts a host's name at the first dot, so several nodes may print one name. No two ranks share a GPU, so
  /// a name stands for as many nodes as it repeats a device.
  [[nodiscard]] std::optional<int> listed_nodes() const {
    int nodes = 0;
    for (const auto& [host, devices] : listed_hosts) {
      const auto& [device, ranks] =
          *std::ranges::max_element(devices, {}, [](const auto& entry) { return entry.second; });
      // A rank that sees only its own GPU calls it device 0, and old versions print too little of its bus id to differ.
      if (ranks > 1 && devices.size() == 1 && !contains(device.second, ":")) return std::nullopt;
      nodes += ranks;
    }
    return nodes;
  }

  [[nodiscard]] std::optional<int> nodes(int ranks) const {
    if (!listed_hosts.empty()) return listed_nodes();
    // A log that was cut may lack some hosts, so it counts only where its hosts hold all the ranks.
    const auto hosts = static_cast<int>(logging_hosts.size());
    return hosts > 0 && hosts * logged_devices == ranks ? std::optional(hosts) : std::nullopt;
  }
};

void add_run(const NcclRun& run, Readings& into) {
  const auto ranks = run.all_reduce_ranks();
  if (!ranks) {
    into.notes.push_back(fmt::format("{} is no all-reduce over all of several GPUs, and is left out.",
                                     run.name.empty() ? "A table" : in_quotes(run.name)));
    return;
  }
  if (run.wrong) {
    into.gaps.push_back({"all-reduce", "", "nccl-tests found wrong sums", {}, true});
    return;
  }
  for (const std::string_view name : run.gpu_names) {
    if (!name.empty() && std::ranges::count(into.gpus, name, &GpuReading::name) == 0)
      into.gpus.push_back({static_cast<int>(into.gpus.size()), printable(name)});
  }
  for (Reading row : run.rows) {
    row.ranks = *ranks;
    row.nodes = run.nodes(*ranks);
    into.readings.push_back(row);
  }
}

/// Returns the unit of perftest's bandwidth column, in bytes per second. Its MB are binary, as its message rate shows.
std::optional<double> perftest_unit(std::string_view heading) {
  if (contains(heading, "BW average[Gb/sec]")) return 1e9 / 8;
  if (contains(heading, "BW average[MB/sec]") || contains(heading, "BW average[MiB/sec]")) return kMebibyte.value();
  return std::nullopt;
}

}  // namespace

void read_nccl_tests(std::string_view text, const std::string& file, Readings& into) {
  into.tool = "nccl-tests";
  std::vector<NcclRun> runs(1);
  std::vector<std::string> broken;
  std::size_t number = 0;
  for (std::string_view line : split(text, '\n')) {
    ++number;
    Words words = words_of(line);
    // srun --label and mpirun --tag-output put the rank first.
    if (!words.empty() && words[0].ends_with(':')) words.erase(words.begin());
    if (words.empty()) continue;
    const bool is_comment = words[0].ends_with('#');
    const bool is_heading = is_comment && index_of(words, "busbw") < words.size();
    const bool opens =
        contains(line, "Collective test starting") || (is_comment && after(words, words[0]) == "nThread");
    if ((opens || is_heading) && !runs.back().rows.empty()) runs.emplace_back();
    NcclRun& run = runs.back();
    if (contains(line, "Collective test starting")) {
      run.name = after(words, "starting:");
    } else if (is_heading) {
      run.columns = {words.begin() + 1, words.end()};
    } else if (is_comment && after(words, words[0]) == "Rank") {
      run.take_device(words, line);
    } else if (is_comment) {
      run.wrong |= contains(line, "Out of bounds") && contains(line, "FAILED");
    } else if (words.size() > 2 && to_number(words[0]) && to_number(words[1]) && is_letter(words[2][0])) {
      if (!run.take_row(words)) broken.push_back(std::to_string(number));
    } else if (contains(line, "NCCL INFO")) {
      run.take_log(words);
    }
  }
  for (const NcclRun& run : runs) {
    if (!run.rows.empty()) add_run(run, into);
  }
  note_lost_rows(broken, into);
  if (into.readings.empty() && into.gaps.empty()) {
    throw InputError(file,
                     "there is no table of an all-reduce over several GPUs. Run all_reduce_perf -b 8 -e 8G -f 2, "
                     "built with MPI=1 for several nodes, and keep all that it prints.");
  }
}

void read_perftest(std::string_view text, const std::string& file, Readings& into) {
  into.tool = "perftest";
  std::optional<double> unit;
  std::string link;
  double directions = 1;
  std::vector<std::string> broken;
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const Words words = words_of(line);
    if (contains(line, "BW Test")) directions = contains(line, "Bidirectional") ? 2 : 1;
    // With --report-both, each direction follows alone after their sum.
    if (contains(line, "Local results") || contains(line, "Remote results")) directions = 1;
    if (contains(line, "Link type")) link = lowercase(words.back());
    if (contains(line, "BW average[")) {
      unit = perftest_unit(line);
      if (!unit)
        throw InputError(fmt::format("{}: line {}", file, number),
                         "the unit is unknown. Run ib_write_bw with --report_gbits.");
    }
    const auto size = words.empty() ? std::nullopt : to_number(words[0]);
    if (!unit || !size) continue;
    const double average = words.size() < 5 ? -1 : to_number(words[3]).value_or(-1);
    if (average < 0 || average > 1e9 || *size < 1 || *size > 1e15) {
      broken.push_back(std::to_string(number));
    } else if (average > 0) {  // the smallest sizes round to nothing in Gb/s
      into.readings.push_back({.test = "rdma",
                               .variant = link,
                               .size = *size,
                               .effort{0, *size},
                               .seconds = *size * directions / (average * *unit)});
    }
  }
  note_lost_rows(broken, into);
  if (into.readings.empty())
    throw InputError(file, "the table has no rows. Run ib_write_bw -a to its end, and keep all that it prints.");
}

}  // namespace rackcast::readers
