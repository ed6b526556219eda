#include <fmt/core.h>

#include <map>

#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/calibration/readers.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::readers {
namespace {

constexpr const char* kProbeFormat = "rackcast-probe/1";
constexpr int kMostGpus = 1024;

std::optional<double> number_at(const std::optional<JsonField>& parent, const char* key, double unit = 1) {
  const auto field = parent ? parent->find(key) : std::nullopt;
  const double value = field ? field->number(0) : 0;
  return value > 0 ? std::optional(value / unit) : std::nullopt;
}

GpuReading read_gpu(const JsonField& field, Readings& into) {
  const auto idle = field.find("idle");
  const auto loaded = field.find("loaded");
  GpuReading gpu{.index = field.at("index").integer(0, kMostGpus),
                 .name = printable(field.at("name").text()),
                 .memory_gib = number_at(field, "memory_bytes", kGibibyte.value()),
                 .pcie_gen = number_at(loaded, "pcie_gen"),
                 .pcie_width = number_at(loaded, "pcie_width"),
                 .power_limit_w = number_at(field, "power_limit_w"),
                 .default_power_limit_w = number_at(field, "default_power_limit_w"),
                 .loaded_w = number_at(loaded, "power_w")};
  if (is_at_rest(number_at(idle, "sm_mhz"), number_at(field, "max_sm_mhz"))) {
    gpu.idle_w = number_at(idle, "power_w");
  } else if (idle) {
    into.notes.push_back(
        fmt::format("GPU {} was not at rest when the probe started, so its idle power is unknown.", gpu.index));
  }
  if (loaded) {
    auto& causes = gpu.throttling.emplace();
    for (const JsonField& cause : loaded->list("throttling")) causes.push_back(printable(cause.text()));
  }
  if (const auto busy = field.find("busy")) gpu.caveat = "it was busy: " + printable(busy->text());
  if (contains(gpu.name, "MIG ")) gpu.caveat = "it is a MIG slice";
  return gpu;
}

Effort read_effort(const JsonField& field) { return {field.at("flops").number(0), field.at("bytes").number(0)}; }

void read_measurement(const JsonField& field, Readings& into) {
  Reading reading{printable(field.at("test").text())};
  field.read("variant", reading.variant);
  reading.variant = printable(reading.variant);
  field.read("gpu", reading.gpu, 0, kMostGpus);
  const std::string status = field.at("status").one_of("status", {"ok", "skipped", "failed"});
  const std::vector<JsonField> peers = field.list("peers");
  if (reading.test == "peer" && !peers.empty()) reading.peer = peers.front().integer(0, kMostGpus);
  if (status != "ok") {
    if (reading.peer) reading.variant = fmt::format("to GPU {}", *reading.peer);
    into.gaps.push_back(
        {reading.test, reading.variant, printable(field.at("reason").text()), reading.gpu, status == "failed"});
    return;
  }
  field.read("size", reading.size, 0, 1e18);
  reading.effort = read_effort(field);
  if (reading.amount() < 1 && reading.test != "launch")
    field.fail("this measurement did no work, so it gives no rate. Run the probe again.");
  reading.seconds = field.at("median_s").number(1e-12, 1e6);
  for (const JsonField& kernel : field.list("kernels")) reading.kernels.push_back(read_effort(kernel));
  if (reading.test == "all-reduce") {
    if (peers.empty()) field.fail("an all-reduce needs its peers. Run the probe again.");
    reading.ranks = 1 + static_cast<int>(peers.size());
    reading.nodes = 1;
  }
  into.readings.push_back(reading);
}

/// The throughput of one fio group in one direction. They ran at the same time, so their rates add up.
struct Stream {
  double rate = 0, requests = 0;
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
    stream.rate += rate;
    stream.requests += number_at(side, "iops").value_or(0);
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

}  // namespace

void read_probe(std::string_view text, const std::string& file, Readings& into) {
  const JsonField root = JsonField::parse(text, file);
  if (const JsonField format = root.at("format"); format.text() != kProbeFormat)
    format.fail(fmt::format("{} is from a newer probe. Upgrade Rackcast to read it.", in_quotes(format.text())));
  into.tool = "rackcast-probe";
  into.lists_every_gpu = true;
  root.read("date", into.date);
  into.threads = number_at(root.find("host"), "threads");
  into.host_memory_gib = number_at(root.find("host"), "memory_bytes", kGibibyte.value());
  for (const JsonField& gpu : root.list("gpus")) into.gpus.push_back(read_gpu(gpu, into));
  for (const JsonField& measurement : root.at("measurements").elements()) read_measurement(measurement, into);
}

void read_fio(std::string_view text, const std::string& file, Readings& into) {
  // fio prints its warnings before the JSON, and under --output-format=normal,json a report after it.
  std::string json(text);
  const std::size_t start = json.rfind('{', json.find("\"fio version\""));
  for (std::size_t at = 0; at < start && start != std::string::npos; ++at) json[at] = json[at] == '\n' ? '\n' : ' ';
  if (const std::size_t end = json.rfind("\n}\n"); end != std::string::npos) json.resize(end + 2);
  const JsonField root = JsonField::parse(json, file);
  into.tool = "fio";
  if (const auto time = root.find("timestamp")) into.date = iso_time(Seconds(time->number(0, 1e10))).substr(0, 10);

  std::map<int, std::map<std::string, Stream>> groups;
  into.on_one_nvme = true;
  std::string device;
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
      const double block = std::max(1.0, stream.rate / std::max(stream.requests, 1e-3));
      into.readings.push_back({.test = "storage",
                               .variant = direction,
                               .size = block,
                               .effort{0, block},
                               .seconds = block / stream.rate,
                               .caveat = caveat_of(stream, block, group.size() > 1)});
    }
  }
  if (into.readings.empty() && into.gaps.empty())
    throw InputError(file, "no job of fio read or wrote anything. Run it with --rw=read --bs=1M --direct=1.");
}

}  // namespace rackcast::readers
