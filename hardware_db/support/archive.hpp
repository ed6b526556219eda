#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Reads tar archives, plain or gzipped, in memory. An archive acts as a read-only folder: "site.tar.gz/slurm.conf" is
// the path of a member, and `read_file` accepts it. If all members are in one top-level folder, paths leave it out.
namespace rackcast {

/// Returns whether the path is a regular file that has the name or the first block of a tar archive.
[[nodiscard]] bool is_archive(const std::filesystem::path& path);

/// Returns the archive that the path names or leads into, or nothing for an ordinary path.
[[nodiscard]] std::optional<std::filesystem::path> archive_of(const std::filesystem::path& path);

/// Returns whether the path leads into an archive. The member need not exist.
[[nodiscard]] bool is_member_path(const std::filesystem::path& path);

/// Returns whether a file, a folder or a member of an archive exists. Throws InputError for a damaged archive.
[[nodiscard]] bool file_exists(const std::filesystem::path& path);

/// Lists the files or the members of an archive that match a glob pattern, sorted by name. Throws InputError for a
/// damaged archive.
[[nodiscard]] std::vector<std::filesystem::path> files_matching(const std::filesystem::path& pattern);

/// Returns the bytes of a member. Throws InputError if it is missing or over `max_bytes`, or the archive is damaged.
[[nodiscard]] std::string read_member(const std::filesystem::path& path, std::size_t max_bytes);

/// Returns up to the first `bytes` bytes of a member. Throws InputError if it is missing, or the archive is damaged.
[[nodiscard]] std::string read_member_start(const std::filesystem::path& path, std::size_t bytes);

}  // namespace rackcast
