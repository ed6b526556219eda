#include "hardware_db/support/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "hardware_db/support/hash.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/os.hpp"
#include "hardware_db/support/tar_stream.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxArchiveEntries = 10'000;
constexpr std::size_t kMaxMemberNameBytes = 4096;

struct Member {
  TarEntry entry;
  std::size_t position = 0;  ///< counts the entries before it
};

using MemberIndex = std::map<fs::path, Member>;

MemberIndex without_top_folder(MemberIndex members) {
  const auto is_in_top_folder = [&](const auto& member) {
    return member.first.has_parent_path() && *member.first.begin() == *members.begin()->first.begin();
  };
  if (!std::ranges::all_of(members, is_in_top_folder)) return members;
  MemberIndex inside;
  for (const auto& [name, member] : members) inside[name.lexically_relative(*name.begin())] = member;
  return inside;
}

/// Reads the whole archive, and so verifies it. As in tar, the last of several entries with one name counts.
MemberIndex scan_archive(const fs::path& archive) {
  MemberIndex members;
  TarStream stream(archive);
  for (std::size_t position = 0; const auto entry = stream.next(); ++position) {
    if (position == kMaxArchiveEntries || entry->name.native().size() > kMaxMemberNameBytes) {
      throw InputError(archive.string(),
                       "has over 10,000 entries, or a name of over 4,096 bytes. Check that this is the right file.");
    }
    const fs::path name = entry->name.relative_path().lexically_normal();
    const bool is_macos_metadata = name.filename().string().starts_with("._");
    if (!entry->is_folder && !is_macos_metadata) members[name] = {*entry, position};
  }
  return without_top_folder(std::move(members));
}

/// Returns the members of an archive. The latest index is kept, because hashing is much faster than decompressing.
MemberIndex members_of(const fs::path& archive) {
  static std::mutex mutex;
  static std::string indexed_hash;
  static MemberIndex index;
  const std::string hash = hash_file(archive);
  const std::scoped_lock lock(mutex);
  if (hash != indexed_hash) {
    index = scan_archive(archive);
    indexed_hash = hash;
  }
  return index;
}

struct MemberPath {
  fs::path archive;
  fs::path name;
};

std::optional<MemberPath> split_member_path(const fs::path& path) {
  const auto archive = archive_of(path);
  if (!archive || *archive == path) return std::nullopt;
  return MemberPath{*archive, path.lexically_relative(*archive).lexically_normal()};
}

/// Returns the archive that holds a member, and the member's place in it. Throws InputError if it cannot be read.
std::pair<fs::path, Member> locate_member(const fs::path& path) {
  const auto parts = split_member_path(path);
  const MemberIndex members = parts ? members_of(parts->archive) : MemberIndex{};
  if (!parts || !members.contains(parts->name))
    throw InputError(path.string(), "the archive has no such member. List its members with: tar -tf ARCHIVE");
  const Member& member = members.at(parts->name);
  if (!member.entry.is_plain_file) {
    throw InputError(path.string(),
                     "this member is a link or a special file. Pack the file itself, with tar's --dereference and "
                     "--hard-dereference.");
  }
  return {parts->archive, member};
}

std::string extract_member(const fs::path& archive, const Member& member, std::size_t bytes) {
  TarStream stream(archive);
  for (std::size_t position = 0; position <= member.position; ++position) stream.next();
  return stream.read(std::min(bytes, member.entry.size));
}

bool matches_glob(const fs::path& name, const fs::path& pattern) {
  // libarchive's "*" also matches a slash, which the shell's does not.
  if (std::distance(name.begin(), name.end()) != std::distance(pattern.begin(), pattern.end())) return false;
  const std::unique_ptr<archive, int (*)(archive*)> matcher(archive_match_new(), archive_match_free);
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
  if (!matcher || !entry) throw std::bad_alloc();
  archive_entry_copy_pathname(entry.get(), name.c_str());
  return archive_match_include_pattern(matcher.get(), pattern.c_str()) == ARCHIVE_OK &&
         archive_match_path_excluded(matcher.get(), entry.get()) == 0;
}

}  // namespace

bool is_archive(const fs::path& path) {
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return false;
  const std::string name = lowercase(path.filename().string());
  return name.ends_with(".tar.gz") || name.ends_with(".tgz") || TarStream::recognises(path);
}

std::optional<fs::path> archive_of(const fs::path& path) {
  fs::path existing = path;
  for (std::error_code absent; existing.has_relative_path() && !fs::exists(existing, absent);)
    existing = existing.parent_path();
  return is_archive(existing) ? std::optional(existing) : std::nullopt;
}

bool is_member_path(const fs::path& path) { return split_member_path(path).has_value(); }

bool file_exists(const fs::path& path) {
  if (const auto parts = split_member_path(path)) return members_of(parts->archive).contains(parts->name);
  std::error_code absent;
  return fs::exists(path, absent);
}

std::vector<fs::path> files_matching(const fs::path& pattern) {
  const auto parts = split_member_path(pattern);
  if (!parts) return os::matching_files(pattern);
  std::vector<fs::path> files;
  for (const auto& [name, member] : members_of(parts->archive)) {
    if (matches_glob(name, parts->name)) files.push_back(parts->archive / name);
  }
  return files;
}

std::string read_member(const fs::path& path, std::size_t max_bytes) {
  const auto [archive, member] = locate_member(path);
  if (member.entry.size > max_bytes) {
    throw InputError(path.string(), fmt::format("larger than {} MiB. Check that this is the right file.",
                                                max_bytes / limit::kMebibyte));
  }
  return extract_member(archive, member, max_bytes);
}

std::string read_member_start(const fs::path& path, std::size_t bytes) {
  const auto [archive, member] = locate_member(path);
  return extract_member(archive, member, bytes);
}

}  // namespace rackcast
