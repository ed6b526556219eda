#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct archive;
struct gzFile_s;

namespace rackcast {

/// The header of one entry of a tar archive.
struct TarEntry {
  std::filesystem::path name;
  std::size_t size = 0;
  bool is_folder = false;
  bool is_plain_file = false;  ///< false for folders, links, devices and sparse files
};

/// Reads a plain or gzipped tar archive from its start. Every function throws InputError if the archive is damaged.
///
/// zlib decompresses the file for libarchive, whose own gzip filter does not verify the checksum.
class TarStream {
 public:
  explicit TarStream(std::filesystem::path file);
  TarStream(const TarStream&) = delete;
  TarStream& operator=(const TarStream&) = delete;
  ~TarStream() = default;

  /// Returns whether the file starts with a tar header. It throws nothing.
  [[nodiscard]] static bool recognises(const std::filesystem::path& file);

  /// Moves to the next entry. After the last one, it verifies the checksum and returns nothing.
  std::optional<TarEntry> next();
  /// Reads the next bytes of the current entry, which must have that many left.
  std::string read(std::size_t bytes);

 private:
  /// Decompresses the next block into `block_`. Returns its size, 0 at the end of the file, or -1 on failure.
  int read_block();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::vector<char> block_;
  std::size_t unpacked_bytes_ = 0;
  bool is_too_large_ = false;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<archive, int (*)(archive*)> tar_;
};

}  // namespace rackcast
