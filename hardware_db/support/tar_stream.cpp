#include "hardware_db/support/tar_stream.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <zlib.h>

#include <array>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/large.hpp"
#include "hardware_db/support/limits.hpp"

namespace rackcast {

TarStream::TarStream(std::filesystem::path file)
    : path_(std::move(file)),
      block_(limit::kMebibyte / 16),
      file_(gzopen(path_.c_str(), "rb"), gzclose),
      tar_(archive_read_new(), archive_read_free) {
  if (!tar_) throw std::bad_alloc();
  if (!file_) throw InputError(path_.string(), "cannot be opened. Check its permissions.");
  const auto supply = [](archive* /*tar*/, void* client, const void** block) -> la_ssize_t {
    auto* stream = static_cast<TarStream*>(client);
    *block = stream->block_.data();
    return stream->read_block();
  };
  archive_read_support_format_tar(tar_.get());
  if (archive_read_open(tar_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) fail();
}

bool TarStream::recognises(const std::filesystem::path& file) {
  constexpr std::size_t kMagicOffset = 257;
  std::array<char, 512> header{};
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> opened(gzopen(file.c_str(), "rb"), gzclose);
  if (!opened || gzread(opened.get(), header.data(), header.size()) != std::ssize(header)) return false;
  // These are the magic fields of POSIX and of GNU tar. Each has a null byte, so no text file matches.
  const std::string_view magic(&header[kMagicOffset], 8);
  return magic.starts_with(std::string_view("ustar\0", 6)) || magic == std::string_view("ustar  \0", 8);
}

std::optional<TarEntry> TarStream::next() {
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(tar_.get(), &entry);
  if (status == ARCHIVE_EOF) {
    int count = 1;
    while (count > 0) count = read_block();
    if (count < 0) fail();
    return std::nullopt;
  }
  // A warning is about metadata, such as a name that the locale cannot represent.
  if ((status != ARCHIVE_OK && status != ARCHIVE_WARN) || archive_entry_size(entry) < 0) fail();
  const char* name = archive_entry_pathname(entry);
  const auto type = archive_entry_filetype(entry);
  return TarEntry{.name = name == nullptr ? "" : name,
                  .size = static_cast<std::size_t>(archive_entry_size(entry)),
                  .is_folder = type == AE_IFDIR,
                  .is_plain_file = type == AE_IFREG && archive_entry_hardlink(entry) == nullptr &&
                                   archive_entry_sparse_count(entry) == 0};
}

std::string TarStream::read(std::size_t bytes) {
  std::string content;
  reserve_large(content, bytes);
  content.resize(bytes);
  for (std::size_t done = 0; done < bytes;) {
    const la_ssize_t count = archive_read_data(tar_.get(), content.data() + done, bytes - done);
    if (count <= 0) fail();
    done += static_cast<std::size_t>(count);
  }
  return content;
}

int TarStream::read_block() {
  const int count = gzread(file_.get(), block_.data(), static_cast<unsigned>(block_.size()));
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (count < 0 || error != Z_OK) return -1;
  unpacked_bytes_ += static_cast<std::size_t>(count);
  is_too_large_ = unpacked_bytes_ > limit::kFileBytes &&
                  unpacked_bytes_ / limit::kGzipExpansion > static_cast<std::size_t>(gzoffset(file_.get()));
  return is_too_large_ ? -1 : count;
}

void TarStream::fail() const {
  if (is_too_large_) {
    throw InputError(path_.string(), fmt::format("unpacks to more than {} times its size, which is implausible. If you "
                                                 "trust it, unpack it with tar and name the folder.",
                                                 limit::kGzipExpansion));
  }
  throw InputError(path_.string(), "the archive is damaged or cut short, or is no tar archive. Copy it again.");
}

}  // namespace rackcast
