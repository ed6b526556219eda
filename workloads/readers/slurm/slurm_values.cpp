#include "workloads/readers/slurm/slurm_values.hpp"

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

struct MigProfile {
  int slices = 0;  ///< of the GPU instance
  double memory_gb = 0;
  int compute_slices = 0;  ///< fewer than `slices` for a compute instance such as 1c.3g.20gb
};

/// Finds a profile such as "1g.10gb" in a type in lower case. Sites also write it as 1g_10gb, 1g-10gb and 1g10gb.
std::optional<MigProfile> find_mig_profile(std::string_view type) {
  for (std::size_t at = type.find('g', 1); at != std::string_view::npos; at = type.find('g', at + 1)) {
    const int slices = type[at - 1] - '0';
    std::string_view rest = type.substr(at + 1);
    const bool is_dotted = rest.starts_with('.');
    if (rest.find_first_of("._-") == 0) rest.remove_prefix(1);
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    const auto memory = to_number(rest.substr(0, digits));
    const bool stands_alone = (at < 2 || !is_digit(type[at - 2])) && rest.substr(digits).starts_with('g');
    if (slices < 1 || slices > 7 || !memory || !(is_dotted || stands_alone)) continue;
    const bool is_part = at >= 4 && type.substr(at - 3, 2) == "c." && is_digit(type[at - 4]);
    return MigProfile{slices, *memory, is_part ? std::clamp(type[at - 4] - '0', 1, slices) : slices};
  }
  return std::nullopt;
}

/// Returns the number of slices in the whole GPU. The A30 has four of 6 GB, and the RTX PRO 6000 four of 24 GB. GPUs
/// of seven slices have a 1g.24gb too, which only the model's name tells apart.
int slices_of_gpu(std::string_view type, const MigProfile& profile) {
  const auto names = [&](std::initializer_list<std::string_view> models) {
    return std::ranges::any_of(models, [&](std::string_view model) { return contains(type, model); });
  };
  if (names({"a100", "a800", "h100", "h800", "h20", "b200", "b300"})) return 7;
  if (names({"4500", "5000"})) return 2;  // the smaller RTX PRO cards
  const double gb_per_slice = profile.memory_gb / profile.slices;
  const bool is_quarter = profile.slices != 3 && profile.slices <= 4 && (gb_per_slice == 6 || gb_per_slice == 24);
  return is_quarter ? 4 : 7;
}

}  // namespace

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
  if (type.empty()) return 1;
  const std::string name = lowercase(type);
  const auto profile = find_mig_profile(name);
  return profile ? std::min(1.0, static_cast<double>(profile->compute_slices) / slices_of_gpu(name, *profile)) : 1;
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
    if (parts.front() != "gpu" && parts.front() != "7696487") continue;  // old accounting has the plugin's number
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
  if (text.empty()) return tres;
  for_each_gres_gpu(text, [&](std::string_view type, double count) {
    tres.add(type.empty() ? "gres/gpu" : "gres/gpu:" + std::string(type), count);
  });
  return tres;
}

}  // namespace rackcast
