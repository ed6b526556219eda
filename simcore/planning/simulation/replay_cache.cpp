#include "simcore/planning/simulation/replay_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <fstream>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "resources/resources.hpp"

namespace rackcast {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExtension = ".replay";
constexpr std::uintmax_t kMostBytes = std::uintmax_t{1} << 30U;

// Naming every member makes the build fail when a type gains one that the digest would miss.
#define RACKCAST_DIGEST(Type, ...)     \
  void add(const Type& whole) {        \
    const auto& [__VA_ARGS__] = whole; \
    add_all(__VA_ARGS__);              \
  }

/// 128 bits, which is against accidents and not against attackers.
class Digest {
 public:
  explicit Digest(bool with_rents = false) : with_rents_(with_rents) {}

  template <typename... Values>
  void add_all(const Values&... values) {
    (add(values), ...);
  }
  [[nodiscard]] std::string text() const { return fmt::format("{:016x}{:016x}", low_, high_); }

 private:
  template <typename Whole>
    requires std::is_integral_v<Whole> || std::is_enum_v<Whole>
  void add(Whole number) {
    low_ = (low_ ^ static_cast<std::uint64_t>(number)) * 0x9E3779B97F4A7C15U;
    low_ ^= low_ >> 32U;
    high_ = (std::rotl(high_, 23) + low_ + 1) * 0xD1342543DE82EF95U;
  }
  void add(double number) { add(std::bit_cast<std::uint64_t>(number)); }
  template <typename Unit>
  void add(Quantity<Unit> quantity) {
    add(quantity.value());
  }
  template <typename Value>
  void add(const std::optional<Value>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <typename First, typename Second>
  void add(const std::pair<First, Second>& pair) {
    add_all(pair.first, pair.second);
  }
  template <typename Items>
    requires requires(Items items) { items.size(); }
  void add(const Items& items) {
    add(items.size());
    for (const typename Items::value_type& item : items) add(item);
  }
  void add(const NodeSet& nodes) {
    add(nodes.count());
    nodes.for_each_run([this](std::size_t first, std::size_t end) { add_all(first, end); });
  }
  void add(const Shape& shape) {
    const auto& [ways, blocks, obstacle, rent, cloud_time] = shape;
    add_all(ways, blocks, obstacle);
    if (with_rents_) add_all(rent, cloud_time);
  }

  RACKCAST_DIGEST(Resources, a, b, c)
  RACKCAST_DIGEST(Piece, a, b, c)
  RACKCAST_DIGEST(StorageUse, a, b)
  RACKCAST_DIGEST(Pace, a, b)
  RACKCAST_DIGEST(Failures, a, b, c)
  RACKCAST_DIGEST(Request, a, b, c, d, e, f, g, h, i, j)
  RACKCAST_DIGEST(Owner, a, b, c, d, e)
  RACKCAST_DIGEST(Lane, a, b)
  RACKCAST_DIGEST(QueuedJob, a, b, c, d, e)
  RACKCAST_DIGEST(Bursting, a, b, c)
  RACKCAST_DIGEST(Timers, a, b, c, d, e, f, g, h)
  RACKCAST_DIGEST(PrioritySpec, a, b, c, d, e, f, g, h, i, j)
  RACKCAST_DIGEST(Billing, a, b, c, d)
  RACKCAST_DIGEST(Limits, a, b, c, d, e, f, g)
  RACKCAST_DIGEST(Association, a, b, c, d, e)
  RACKCAST_DIGEST(Qos, a, b, c, d, e, f)
  RACKCAST_DIGEST(Partition, a, b, c, d, e, f)
  RACKCAST_DIGEST(SchedulerConfig, a, b, c, d, e, f, g, h, i)
  RACKCAST_DIGEST(Problem, a, b, c, d, e, f, g, h, i, j, k)
  RACKCAST_DIGEST(SharedStorage, a, b)
  RACKCAST_DIGEST(Outcome, a, b, c, d, e)

  bool with_rents_;
  std::uint64_t low_ = 0, high_ = 0;
};

std::string name_of(const Problem& problem, const Platform& platform) {
  std::error_code no_such_link;
  const auto built = fs::last_write_time(os::own_program(), no_such_link).time_since_epoch().count();
  Digest digest(problem.burst && problem.burst->monthly_cap);
  digest.add_all(version(), built, problem, platform.storage, platform.uplinks);
  return digest.text() + kExtension;
}

std::string seal_of(const Replayed& replayed) {
  Digest digest;
  digest.add_all(replayed.outcomes, replayed.lost_on_uplinks);
  return digest.text();
}

std::optional<Replayed> load(const fs::path& file, std::size_t jobs) {
  std::ifstream in(file, std::ios::binary);
  if (!in) return std::nullopt;
  Replayed replayed{std::vector<Outcome>(jobs)};
  std::string seal = seal_of({});
  in.read(seal.data(), std::ssize(seal));
  in.read(reinterpret_cast<char*>(&replayed.lost_on_uplinks), sizeof replayed.lost_on_uplinks);
  in.read(reinterpret_cast<char*>(replayed.outcomes.data()), static_cast<std::streamsize>(jobs * sizeof(Outcome)));
  if (!in || seal != seal_of(replayed)) return std::nullopt;
  std::error_code harmless;
  fs::last_write_time(file, fs::file_time_type::clock::now(), harmless);
  return replayed;
}

/// Keeps the most recently used. Other simulations may be doing the same.
void prune(const fs::path& folder) {
  std::error_code harmless;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, harmless)) {
    if (entry.path().extension() == kExtension && entry.path().stem().string().size() == seal_of({}).size())
      files.emplace_back(entry.last_write_time(harmless), entry.path());
  }
  std::ranges::sort(files, std::greater<>());
  std::uintmax_t bytes = 0;
  for (const auto& [used, file] : files) {
    const std::uintmax_t size = fs::file_size(file, harmless);
    bytes += harmless ? 0 : size;
    if (bytes > kMostBytes) fs::remove(file, harmless);
  }
}

bool keep(const Replayed& replayed, const fs::path& file) {
  try {
    write_file(file, seal_of(replayed) + to_bytes(std::vector{replayed.lost_on_uplinks}) + to_bytes(replayed.outcomes));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Replayed replay_once(const Problem& problem, const Platform& platform, Engine& engine, const Progress& progress,
                     const std::optional<fs::path>& folder) {
  const fs::path file = folder ? *folder / name_of(problem, platform) : fs::path();
  if (auto kept = folder ? load(file, problem.jobs.size()) : std::nullopt) return std::move(*kept);
  Replayed replayed{replay(problem, engine, 0, progress)};
  replayed.lost_on_uplinks = engine.lost_on_uplinks();
  if (folder && keep(replayed, file)) prune(*folder);
  return replayed;
}

}  // namespace rackcast
