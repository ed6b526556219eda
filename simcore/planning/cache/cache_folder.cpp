// An entry's file holds a checksum and then the value. Its modification time is that of its last use.
#include "simcore/planning/cache/cache_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <vector>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/hash.hpp"
#include "hardware_db/support/input_error.hpp"
#include "resources/resources.hpp"

namespace rackcast {
namespace {

namespace fs = std::filesystem;

constexpr std::array kEntryExtensions{".replay", ".result"};  // by CacheEntryKind
constexpr std::size_t kHashDigits = 32;
constexpr std::uintmax_t kDiskBlock = 4096;
/// This file has one byte for each block that was stored since the folder was last pruned.
constexpr const char* kTallyFile = ".rackcast-stored";

struct CacheEntry {
  fs::path file;
  fs::file_time_type used;
  std::uintmax_t bytes = 0;
};

std::string entry_name(CacheEntryKind kind, const std::string& key) {
  return key + kEntryExtensions.at(static_cast<std::size_t>(kind));
}

std::string value_checksum(std::string_view key, std::string_view value) {
  Hasher hasher;
  hasher.add(key);
  hasher.add(value);
  return hasher.hex();
}

std::uintmax_t disk_blocks(std::uintmax_t bytes) { return (bytes + kDiskBlock - 1) / kDiskBlock; }

bool is_entry_name(const fs::path& file) {
  const std::string key = file.stem().string();
  return std::ranges::count(kEntryExtensions, file.extension().string()) > 0 && key.size() == kHashDigits &&
         key.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// Lists the entries. Those that another process removes meanwhile are left out.
std::vector<CacheEntry> cache_entries(const fs::path& folder) {
  std::vector<CacheEntry> entries;
  std::error_code unlisted;
  for (fs::directory_iterator file(folder, unlisted); !unlisted && file != fs::directory_iterator();
       file.increment(unlisted)) {
    if (!is_entry_name(file->path())) continue;
    std::error_code gone;
    CacheEntry entry{file->path(), file->last_write_time(gone), file->file_size(gone)};
    if (!gone) entries.push_back(std::move(entry));
  }
  return entries;
}

void require_listable(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator first(folder, error);
  if (error && error != std::errc::no_such_file_or_directory)
    throw InputError(folder.string(),
                     fmt::format("cannot be read ({}). Name a cache folder of your own.", error.message()));
}

/// Removes the least recently used entries beyond a size.
void prune_entries(const fs::path& folder, std::uintmax_t kept_bytes) {
  std::vector<CacheEntry> entries = cache_entries(folder);
  std::ranges::sort(entries, std::greater<>(), &CacheEntry::used);
  std::uintmax_t bytes = 0;
  for (const CacheEntry& entry : entries) {
    bytes += disk_blocks(entry.bytes) * kDiskBlock;
    if (std::error_code ignored; bytes > kept_bytes) fs::remove(entry.file, ignored);
  }
}

}  // namespace

std::optional<std::string> CacheFolder::load(CacheEntryKind kind, const std::string& key) const {
  const fs::path file = folder_ / entry_name(kind, key);
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(file, error);
  if (error || bytes < kHashDigits || bytes > max_bytes_) return std::nullopt;
  std::string checksum(kHashDigits, '\0');
  std::string value(bytes - kHashDigits, '\0');
  std::ifstream in(file, std::ios::binary);
  in.read(checksum.data(), std::ssize(checksum)).read(value.data(), std::ssize(value));
  if (!in || checksum != value_checksum(key, value)) return std::nullopt;
  fs::last_write_time(file, fs::file_time_type::clock::now(), error);
  return value;
}

void CacheFolder::store(CacheEntryKind kind, const std::string& key, std::string_view value) const {
  const std::uintmax_t bytes = kHashDigits + value.size();
  if (bytes > max_bytes_ / 2) return;  // it would push out most other entries
  make_room(bytes);
  // A cache that cannot be written only costs time.
  [[maybe_unused]] const std::error_code unwritten =
      os::replace_file(folder_ / entry_name(kind, key), value_checksum(key, value).append(value));
}

// Listing the folder is slow, so pruning frees a margin, and is repeated only when the tally has filled that.
void CacheFolder::make_room(std::uintmax_t bytes) const {
  const std::uintmax_t margin = max_bytes_ / 16;
  const fs::path tally = folder_ / kTallyFile;
  std::error_code error;
  // In a shared folder, a link could lead to any file.
  if (!fs::is_symlink(tally, error)) std::ofstream(tally, std::ios::app) << std::string(disk_blocks(bytes), '.');
  if (const std::uintmax_t blocks = fs::file_size(tally, error); !error && blocks * kDiskBlock <= margin) return;
  fs::remove(tally, error);
  prune_entries(folder_, max_bytes_ - margin - bytes);
}

CacheUsage CacheFolder::usage() const {
  require_listable(folder_);
  CacheUsage usage;
  for (const CacheEntry& entry : cache_entries(folder_)) {
    ++usage.entries;
    usage.bytes += entry.bytes;
  }
  return usage;
}

void CacheFolder::clear() const {
  require_listable(folder_);
  std::error_code error;
  for (const CacheEntry& entry : cache_entries(folder_)) {
    fs::remove(entry.file, error);
    if (error) {
      throw InputError(entry.file.string(),
                       fmt::format("cannot be removed ({}). Check the folder's permissions.", error.message()));
    }
  }
  fs::remove(folder_ / kTallyFile, error);
}

fs::path user_cache_folder() { return os::cache_folder() / "rackcast"; }

fs::path create_user_cache() {
  fs::path folder = user_cache_folder();
  if (folder.is_relative()) throw InputError("there is no home folder for the cache. Set HOME or XDG_CACHE_HOME.");
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error) fs::permissions(folder, fs::perms::owner_all, error);
  if (error) {
    throw InputError(folder.string(), fmt::format("cannot hold the cache ({}). Set XDG_CACHE_HOME to a folder of your "
                                                  "own.",
                                                  error.message()));
  }
  return folder;
}

std::string build_stamp() {
  const fs::path program = os::own_program();
  std::error_code unknown;
  return fmt::format("{} {} {}", version(), fs::last_write_time(program, unknown).time_since_epoch().count(),
                     fs::file_size(program, unknown));
}

}  // namespace rackcast
