#include <sys/stat.h>

#include "hardware_db/support/files.hpp"
#include "simcore/planning/cache/cache_folder.hpp"
#include "simcore/planning/cache/result_cache.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

std::string cache_key(int number) { return fmt::format("{:032x}", number); }

}  // namespace

TEST_CASE("a cache ignores an entry under another's name, and reports a folder that it cannot list") {
  const Folder folder;
  const CacheFolder cache(folder.path());
  cache.store(CacheEntryKind::kReplay, cache_key(1), "one");
  const std::filesystem::path moved = folder.path() / (cache_key(2) + ".replay");
  std::filesystem::rename(folder.path() / (cache_key(1) + ".replay"), moved);
  CHECK_FALSE(cache.load(CacheEntryKind::kReplay, cache_key(2)));
  CHECK_THROWS_WITH(CacheFolder(moved).clear(), Contains("cannot be read"));
  CHECK(CacheFolder(folder.path() / "absent").usage().entries == 0);
}

TEST_CASE("a cache stays within its size, and keeps the entries that are in use") {
  constexpr std::uintmax_t kLimit = 1'000'000;
  const Folder folder;
  const CacheFolder cache(folder.path(), kLimit);
  const auto load = [&](int number) { return cache.load(CacheEntryKind::kReplay, cache_key(number)); };
  for (int number = 0; number < 150; ++number) {
    cache.store(CacheEntryKind::kReplay, cache_key(number), std::string(20'000, 'x'));
    std::filesystem::last_write_time(folder.path() / (cache_key(number) + ".replay"),
                                     std::filesystem::file_time_type::clock::now() - std::chrono::hours(200 - number));
    REQUIRE(load(0));
    REQUIRE(cache.usage().bytes <= kLimit);
  }
  CHECK(cache.usage().bytes > kLimit * 3 / 4);
  CHECK(load(149));
  CHECK_FALSE(load(1));
  cache.store(CacheEntryKind::kReplay, cache_key(150), std::string(kLimit, 'x'));
  CHECK_FALSE(load(150));
  CHECK(load(149));
}

TEST_CASE("a damaged entry is not loaded, and clearing a cache leaves other files alone") {
  const Folder folder;
  const CacheFolder cache(folder.path());
  const auto own_file = folder.write("a-file-of-the-user-with-32-chars.result", "mine");
  cache.store(CacheEntryKind::kResult, cache_key(1), "value");
  CHECK(cache.load(CacheEntryKind::kResult, cache_key(1)) == "value");
  const auto entry = folder.path() / (cache_key(1) + ".result");
  write_file(entry, read_file(entry).substr(0, GENERATE(std::size_t{0}, std::size_t{35})));
  CHECK_FALSE(cache.load(CacheEntryKind::kResult, cache_key(1)));
  CHECK(cache.usage().entries == 1);
  cache.clear();
  CHECK(cache.usage().entries == 0);
  CHECK(read_file(own_file) == "mine");
}

TEST_CASE("a cache whose folder is gone stores nothing, and does not fail") {
  const CacheFolder cache(Folder().path() / "gone");
  cache.store(CacheEntryKind::kReplay, cache_key(1), "value");
  CHECK(cache.usage().entries == 0);
  CHECK_NOTHROW(cache.clear());
}

TEST_CASE("a cached result serves only the same request, plan and input files") {
  const Folder folder;
  Plan plan = plan_for("llm-finetune", {cluster("one")});
  plan.workload.traces = {folder.write("jobs.csv", "first")};
  const auto cached = [&](std::string_view request = "compare") {
    return CachedResult(folder.path(), request, plan, catalog());
  };
  cached().store("result");
  CHECK(cached().load() == "result");
  CHECK_FALSE(cached("another request").load());

  SECTION("another date") {
    plan.as_of = "2026-01-01";
    CHECK_FALSE(cached().load());
  }
  SECTION("a file that changes, even while the result is calculated") {
    folder.write("jobs.csv", "other");
    const CachedResult running = cached();
    CHECK_FALSE(running.load());
    folder.write("jobs.csv", "third");
    running.store("mixed");
    CHECK_FALSE(running.load());
  }
  SECTION("a pipe") {
    plan.workload.traces = {folder.path() / "pipe"};
    REQUIRE(::mkfifo(plan.workload.traces.front().c_str(), S_IRWXU) == 0);
    cached().store("result");
    CHECK_FALSE(cached().load());
  }
}

}  // namespace rackcast::test
