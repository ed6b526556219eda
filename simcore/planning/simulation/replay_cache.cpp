#include "simcore/planning/simulation/replay_cache.hpp"

#include <algorithm>
#include <fstream>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/hash.hpp"
#include "hardware_db/support/input_error.hpp"
#include "resources/resources.hpp"

namespace rackcast {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExtension = ".replay";
constexpr std::uintmax_t kMaxCacheBytes = std::uintmax_t{1} << 30U;

// Naming every member makes the build fail when a type gains one that the digest would miss.
#define RACKCAST_DIGEST(Type, ...)     \
  void add(const Type& whole) {        \
    const auto& [__VA_ARGS__] = whole; \
    add_all(__VA_ARGS__);              \
  }

/// Hashes values member by member, so that padding bytes and addresses do not enter the hash.
class Digest {
 public:
  explicit Digest(bool with_rents = false) : with_rents_(with_rents) {}

  template <typename... Values>
  void add_all(const Values&... values) {
    (add(values), ...);
  }
  [[nodiscard]] std::string text() const { return hasher_.hex(); }

 private:
  template <typename Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  void add(Number number) {
    hasher_.add({reinterpret_cast<const char*>(&number), sizeof number});
  }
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
    const auto& [placement_options, blocks, obstacle, rent, cloud_time] = shape;
    add_all(placement_options, blocks, obstacle);
    if (with_rents_) add_all(rent, cloud_time);
  }

  RACKCAST_DIGEST(Resources, a, b, c)
  RACKCAST_DIGEST(Piece, a, b, c)
  RACKCAST_DIGEST(StorageUse, a, b)
  RACKCAST_DIGEST(Pace, a, b)
  RACKCAST_DIGEST(Failures, a, b, c, d)
  RACKCAST_DIGEST(Request, a, b, c, d, e, f, g, h, i, j)
  RACKCAST_DIGEST(Owner, a, b, c, d, e, f, g)
  RACKCAST_DIGEST(Lane, a, b)
  RACKCAST_DIGEST(QueuedJob, a, b, c, d, e)
  RACKCAST_DIGEST(Bursting, a, b, c)
  RACKCAST_DIGEST(Timers, a, b, c, d, e, f, g, h, i, j)
  RACKCAST_DIGEST(PrioritySpec, a, b, c, d, e, f, g, h, i, j)
  RACKCAST_DIGEST(Billing, a, b, c, d, e)
  RACKCAST_DIGEST(Limits, a, b, c, d, e, f, g)
  RACKCAST_DIGEST(Association, a, b, c, d, e, f, g)
  RACKCAST_DIGEST(Qos, a, b, c, d, e, f, g, h, i, j, k, l, m)
  RACKCAST_DIGEST(Partition, a, b, c, d, e, f, g, h)
  RACKCAST_DIGEST(SchedulerConfig, a, b, c, d, e, f, g, h, i, j)
  RACKCAST_DIGEST(Problem, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  RACKCAST_DIGEST(Preemption, a, b, c, d, e, f)
  RACKCAST_DIGEST(Outage, a, b, c, d)
  RACKCAST_DIGEST(Dependency, a, b)
  RACKCAST_DIGEST(Segment, a, b, c, d, e, f, g, h, i, j)
  RACKCAST_DIGEST(SharedStorage, a, b)
  RACKCAST_DIGEST(Outcome, a, b, c, d, e, f)

  bool with_rents_;
  Hasher hasher_;
};

std::string cache_file_name(const Problem& problem, const Platform& platform) {
  std::error_code no_such_link;
  const auto built = fs::last_write_time(os::own_program(), no_such_link).time_since_epoch().count();
  Digest digest(problem.burst &&
                (problem.burst->monthly_cap || !problem.dependencies.empty() || !problem.throttles.empty()));
  digest.add_all(version(), built, problem, platform.storage, platform.uplinks);
  return digest.text() + kExtension;
}

std::string checksum_of(const Replayed& replayed) {
  Digest digest;
  digest.add_all(replayed.outcomes, replayed.lost_on_uplinks, replayed.segments);
  return digest.text();
}

std::optional<Replayed> load(const fs::path& file, std::size_t jobs) {
  std::ifstream in(file, std::ios::binary);
  if (!in) return std::nullopt;
  Replayed replayed{std::vector<Outcome>(jobs)};
  std::string checksum = checksum_of({});
  in.read(checksum.data(), std::ssize(checksum));
  in.read(reinterpret_cast<char*>(&replayed.lost_on_uplinks), sizeof replayed.lost_on_uplinks);
  in.read(reinterpret_cast<char*>(replayed.outcomes.data()), static_cast<std::streamsize>(jobs * sizeof(Outcome)));
  if (!in) return std::nullopt;
  for (Segment segment; in.read(reinterpret_cast<char*>(&segment), sizeof segment);)
    replayed.segments.push_back(segment);
  if (checksum != checksum_of(replayed)) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  return replayed;
}

/// Removes the least recently used files beyond the size limit. Other simulations may be doing the same.
void prune(const fs::path& folder) {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == kExtension && entry.path().stem().string().size() == checksum_of({}).size())
      files.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  std::ranges::sort(files, std::greater<>());
  std::uintmax_t bytes = 0;
  for (const auto& [used, file] : files) {
    const std::uintmax_t size = fs::file_size(file, ignored);
    bytes += ignored ? 0 : size;
    if (bytes > kMaxCacheBytes) fs::remove(file, ignored);
  }
}

bool store(const Replayed& replayed, const fs::path& file) {
  try {
    write_file(file, checksum_of(replayed) + to_bytes(std::vector{replayed.lost_on_uplinks}) +
                         to_bytes(replayed.outcomes) + to_bytes(replayed.segments));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Replayed replay_once(const Problem& problem, const Platform& platform, Engine& engine, const Progress& progress,
                     const std::optional<fs::path>& folder) {
  const fs::path file = folder ? *folder / cache_file_name(problem, platform) : fs::path();
  if (auto cached = folder ? load(file, problem.jobs.size()) : std::nullopt) return std::move(*cached);
  Schedule schedule = replay_in_segments(problem, engine, 0, progress);
  Replayed replayed{std::move(schedule.outcomes), engine.lost_on_uplinks(), std::move(schedule.segments)};
  if (folder && store(replayed, file)) prune(*folder);
  return replayed;
}

}  // namespace rackcast
