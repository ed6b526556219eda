#include "workloads/readers/slurm/slurm_values.hpp"

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast {

std::optional<Seconds> parse_slurm_time(std::string_view text) {
  const bool has_days = contains(text, "-");
  const auto [days, clock] = has_days ? split_once(text, '-') : std::pair(std::string_view("0"), text);
  const auto parts = split(clock, ':');
  const auto whole_days = to_number(days);
  if (!whole_days || parts.size() > 3) return std::nullopt;
  Seconds total = *whole_days * kDay;
  Seconds step = has_days || parts.size() == 3 ? kHour : kMinute;
  for (const auto part : parts) {
    const auto value = to_number(part);
    if (!value || *value < 0) return std::nullopt;
    total += *value * step;
    step = step / 60;
  }
  return total;
}

std::optional<Bytes> parse_size(std::string_view text, Bytes bare_unit) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto amount = to_number(text.substr(0, digits));
  const std::string suffix = lowercase(trimmed(text.substr(digits)));
  if (!amount) return std::nullopt;
  if (suffix.empty()) return *amount * bare_unit;
  const std::size_t power = std::string_view("bkmgtp").find(suffix.front());
  const std::string_view rest = std::string_view(suffix).substr(1);
  if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) return std::nullopt;
  return Bytes(*amount * std::pow(1024, power));
}

double gpu_share_of(std::string_view type) {
  const std::size_t at = type.find("g.");
  if (at == std::string_view::npos || at == 0 || at + 2 >= type.size()) return 1;
  if (!is_digit(type[at - 1]) || !is_digit(type[at + 2])) return 1;
  // The A30, recognised by its profiles 1g.6gb, 2g.12gb and 4g.24gb, has four slices. Other GPUs have seven.
  const std::string_view profile = type.substr(at - 1);
  const bool of_four =
      profile.starts_with("1g.6gb") || profile.starts_with("2g.12gb") || profile.starts_with("4g.24gb");
  return std::clamp((type[at - 1] - '0') / (of_four ? 4.0 : 7.0), 1.0 / 7, 1.0);
}

void Tres::add(std::string_view key, double count) {
  if (key == "cpu") {
    cpus = count;
  } else if (key == "node") {
    nodes = count;
  } else if (key == "mem") {
    memory = count * kMebibyte;
  } else if (key == "gres/gpu") {
    untyped_ += count;
  } else if (key.starts_with("gres/gpu:")) {
    const std::string_view type = split_once(key, ':').second;
    gpu_type = typed_ == 0 ? type : "";
    typed_ += count;
    typed_whole_ += count * gpu_share_of(type);
  } else if (key == "gres/mps") {
    shared_ += count / 100;
  } else if (key.starts_with("gres/shard")) {
    has_shards = true;
  }
}

double Tres::gpus() const { return typed_whole_ + std::max(0.0, untyped_ - typed_) + shared_; }

Tres Tres::parse(std::string_view text) {
  Tres tres;
  for (const auto entry : split(text, ',')) {
    const auto [key, value] = split_once(trimmed(entry), '=');
    const Bytes unit = key == "mem" ? kMebibyte : Bytes(1);  // large counts are abbreviated as sizes are: cpu=2K
    if (const auto amount = parse_size(value, unit)) tres.add(key, *amount / unit);
  }
  return tres;
}

void for_each_gres_gpu(std::string_view text, const std::function<void(std::string_view, double)>& use) {
  for (auto entry : split(text, ',')) {
    entry = split_once(trimmed(entry), '(').first;
    if (entry.starts_with("gres:") || entry.starts_with("gres/")) entry.remove_prefix(5);
    if (entry.starts_with("PER_NODE:")) entry.remove_prefix(9);
    const auto [name, count_after_equals] = split_once(entry, '=');
    auto parts = split(name, ':');
    if (parts.front() != "gpu") continue;
    auto count = to_number(count_after_equals);
    if (!count && parts.size() > 1) {
      count = to_number(parts.back());
      if (count) parts.pop_back();
    }
    use(parts.size() > 1 ? parts[1] : "", count.value_or(1));
  }
}

Tres Tres::parse_gres(std::string_view text) {
  Tres tres;
  for_each_gres_gpu(text, [&](std::string_view type, double count) {
    tres.add(type.empty() ? "gres/gpu" : "gres/gpu:" + std::string(type), count);
  });
  return tres;
}

}  // namespace rackcast
