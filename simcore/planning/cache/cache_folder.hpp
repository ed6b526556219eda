#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace rackcast {

inline constexpr std::uintmax_t kMaxCacheBytes = std::uintmax_t{1} << 30U;

enum class CacheEntryKind : std::uint8_t { kReplay, kResult };

struct CacheUsage {
  std::size_t entries = 0;
  std::uintmax_t bytes = 0;
};

/// A folder of cached values, of which the least recently used are removed to keep it within a size. Any number of
/// processes may share it. A read-only folder or a damaged entry only costs time, and other files are left alone.
class CacheFolder {
 public:
  explicit CacheFolder(std::filesystem::path folder, std::uintmax_t max_bytes = kMaxCacheBytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  /// Returns the value that was stored under `key`, which is a hash from `Hasher`.
  [[nodiscard]] std::optional<std::string> load(CacheEntryKind kind, const std::string& key) const;
  void store(CacheEntryKind kind, const std::string& key, std::string_view value) const;

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  /// Throws InputError if the folder exists but cannot be read.
  [[nodiscard]] CacheUsage usage() const;
  /// Removes every entry. Throws InputError if one cannot be removed.
  void clear() const;

 private:
  void make_room(std::uintmax_t bytes) const;

  std::filesystem::path folder_;
  std::uintmax_t max_bytes_;
};

/// Returns the folder of the cache that the window and `--user-cache` share. It need not exist.
[[nodiscard]] std::filesystem::path user_cache_folder();
/// Creates that folder, makes it private to the user, and returns it. Throws InputError.
std::filesystem::path create_user_cache();

/// Identifies the running program. It belongs in every key, because another build may calculate another value.
[[nodiscard]] std::string build_stamp();

}  // namespace rackcast
