// Reads the JSON output of fio.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/calibration/readers.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::readers {
namespace {

/// The throughput of one fio group in one direction. As in fio's own total, it is all that the jobs moved, divided by
/// the longest of their run times.
struct Stream {
  double moved = 0, requests = 0, longest_runtime = 0;
  bool cached = false;
};

std::string option_of(const JsonField& root, const JsonField& job, const char* name) {
  for (const auto& options : {job.find("job options"), root.find("global options")}) {
    if (const auto value = options ? options->find(name) : std::nullopt) return value->as_typed();
  }
  return "";
}

void add_fio_job(const JsonField& root, const JsonField& job, std::map<std::string, Stream>& group) {
  for (const char* direction : {"read", "write"}) {
    const auto side = job.find(direction);
    // Before version 3, there was only "bw", in KiB per second.
    const double rate = number_at(side, "bw_bytes").value_or(1024 * number_at(side, "bw").value_or(0));
    if (rate == 0) continue;
    Stream& stream = group[direction];
    const double runtime = number_at(side, "runtime", 1000).value_or(1);
    stream.moved += rate * runtime;
    stream.requests += number_at(side, "iops").value_or(0) * runtime;
    stream.longest_runtime = std::max(stream.longest_runtime, runtime);
    stream.cached |= option_of(root, job, "direct") != "1" && option_of(root, job, "buffered") != "0";
  }
}

std::string caveat_of(const Stream& stream, double block, bool mixed) {
  constexpr double kLeastBlock = 100 * 1024;
  if (block < kLeastBlock)
    return fmt::format("blocks of {:.0f} KiB measure requests per second, not throughput. Run fio with --bs=1M",
                       block / 1024);
  if (mixed) return "it read and wrote at once. Run fio with --rw=read, and with --rw=write";
  return stream.cached ? "it went through the page cache. Run fio with --direct=1" : "";
}

/// Returns the length of the JSON object that starts the text, or nothing if it is cut short or nested too deeply.
std::optional<std::size_t> object_length(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size() && depth <= limit::kJsonDepth; ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (c == '\\') ++at;
    if (!in_string && (c == '{' || c == '[')) ++depth;
    if (!in_string && (c == '}' || c == ']') && --depth == 0) return at + 1;
  }
  return std::nullopt;
}

/// Returns what tells one run of fio from another: its options and the names of its jobs.
std::string identity_of_run(const nlohmann::json& report) {
  std::string identity = report.value("global options", nlohmann::json{}).dump();
  for (const char* list : {"jobs", "client_stats"}) {
    for (const nlohmann::json& job : report.value(list, nlohmann::json{})) {
      for (const char* key : {"jobname", "job options"}) identity += job.contains(key) ? job[key].dump() : "";
    }
  }
  return identity;
}

/// Returns the last report of each run in the text. Under --status-interval a run prints many, each for all its time so
/// far. fio prints warnings and other formats around them, and repeats the key of an option that was set twice.
std::vector<JsonField> final_reports(std::string_view text, const std::string& file, Readings& into) {
  constexpr std::string_view kFirstKey = "\"fio version\"";
  std::vector<std::pair<std::string, std::string>> runs;  // the identity and the report
  for (std::size_t end = 0, key = text.find(kFirstKey); key != std::string_view::npos;
       key = text.find(kFirstKey, end)) {
    const std::size_t brace = text.rfind('{', key);
    const std::size_t start = brace == std::string_view::npos || brace < end ? key : brace;
    const auto length = object_length(text.substr(start));
    const auto report = nlohmann::json::parse(text.substr(start, length.value_or(0)), nullptr, false);
    if (!report.is_object() && runs.empty()) {
      // The strict parser names the line of the fault.
      const std::string lines_before(static_cast<std::size_t>(std::ranges::count(text.substr(0, start), '\n')), '\n');
      return {JsonField::parse(lines_before + std::string(text.substr(start)), file)};
    }
    if (!report.is_object()) {
      into.notes.emplace_back("A report of fio is broken or cut short, so only those before it are used.");
      break;
    }
    std::string identity = identity_of_run(report);
    if (!runs.empty() && runs.back().first == identity) runs.pop_back();
    runs.emplace_back(std::move(identity), report.dump());
    end = start + length.value_or(0);
  }
  std::vector<JsonField> reports;
  reports.reserve(runs.size());
  for (const auto& [identity, report] : runs) reports.push_back(JsonField::parse(report, file));
  return reports;
}

/// `device` is the file that the jobs so far have tested.
void read_fio_report(const JsonField& root, std::string& device, Readings& into) {
  if (const auto time = root.find("timestamp")) into.date = iso_time(Seconds(time->number(0, 1e10))).substr(0, 10);

  std::map<int, std::map<std::string, Stream>> groups;
  for (const JsonField& job : root.at(root.find("client_stats") ? "client_stats" : "jobs").elements()) {
    const std::string name = job.at("jobname").text();
    if (name == "All clients") continue;  // the sum of the others
    if (job.at("error").number() != 0) {
      into.gaps.push_back({"storage", printable(name), "fio reports error " + job.at("error").as_typed(), {}, true});
      continue;
    }
    const std::string target = option_of(root, job, "filename");
    into.on_one_nvme &= target.starts_with("/dev/nvme") && !contains(target, ":") &&
                        (device.empty() || device == target) && !root.find("client_stats");
    device = target;
    add_fio_job(root, job, groups[job.at("groupid").integer(0, INT32_MAX)]);
  }
  for (const auto& [id, group] : groups) {
    for (const auto& [direction, stream] : group) {
      const double block = std::max(1.0, stream.moved / std::max(stream.requests, 1e-3));
      into.readings.push_back({.test = "storage",
                               .variant = direction,
                               .size = block,
                               .effort{0, block},
                               .seconds = block * stream.longest_runtime / stream.moved,
                               .caveat = caveat_of(stream, block, group.size() > 1)});
    }
  }
}

}  // namespace

void read_fio(std::string_view text, const std::string& file, Readings& into) {
  into.tool = "fio";
  into.on_one_nvme = true;
  std::string device;
  for (const JsonField& report : final_reports(text, file, into)) read_fio_report(report, device, into);
  if (into.readings.empty() && into.gaps.empty())
    throw InputError(file, "no job of fio read or wrote anything. Run it with --rw=read --bs=1M --direct=1.");
}

}  // namespace rackcast::readers
