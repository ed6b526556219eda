#include "workloads/readers/gzip.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <memory>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/large.hpp"
#include "hardware_db/support/limits.hpp"

namespace rackcast::readers {

namespace {

constexpr unsigned kChunk = limit::kMebibyte;

/// Returns whether the content is JSON, which may be one long line and so is exempt from the line length limit.
bool is_json(std::string_view bytes) {
  const std::size_t first = bytes.find_first_not_of(std::string_view("\xef\xbb\xbf\xff\xfe \t\r\n\0", 10));
  return first < 1000 && (bytes[first] == '{' || bytes[first] == '[');
}

[[noreturn]] void refuse_size(const std::filesystem::path& path) {
  throw InputError(path.string(), "holds more than 8 GiB. Split it, and name all the parts.");
}

}  // namespace

// zlib passes a file that is not gzip through as it is.
std::string read_bytes(const std::filesystem::path& path, const Progress& progress) {
  require_readable(path);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError(path.string(), "cannot be opened. Check its permissions.");
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size && size > limit::kTraceBytes) refuse_size(path);
  std::string bytes;
  // Reserve the full size of a very large file only after its first part has passed the line length check.
  if (!no_size) reserve_large(bytes, std::min<std::size_t>(size, 4 * limit::kFileBytes) + kChunk);
  std::size_t line_start = 0;
  for (int count = 1; count > 0;) {
    const std::size_t held = bytes.size();
    if (held > limit::kTraceBytes) refuse_size(path);
    if (!no_size && held == limit::kFileBytes) reserve_large(bytes, size + kChunk);
    bytes.resize(held + kChunk);
    count = gzread(file.get(), bytes.data() + held, kChunk);
    bytes.resize(held + static_cast<std::size_t>(std::max(count, 0)));
    const std::string_view fresh = std::string_view(bytes).substr(held);
    if (held + std::min(fresh.find_first_of("\r\n"), fresh.size()) - line_start > limit::kLineBytes && !is_json(bytes))
      throw InputError(
          fmt::format("{}: line {}", path.string(), std::count(bytes.data(), bytes.data() + line_start, '\n') + 1),
          "longer than 16 MiB. Check that this is the right file.");
    if (const std::size_t last = fresh.find_last_of("\r\n"); last != std::string_view::npos)
      line_start = held + last + 1;
    const auto packed = gzoffset(file.get());  // unknown for a pipe
    if (!no_size && packed > 0 && size > 0)
      report_progress(progress, std::min(1.0, static_cast<double>(packed) / static_cast<double>(size)));
    if (bytes.size() > limit::kFileBytes && packed > 0 &&
        bytes.size() / limit::kGzipExpansion > static_cast<std::size_t>(packed))
      throw InputError(path.string(),
                       fmt::format("unpacks to more than {} times its size, which is implausible for a job log. If you "
                                   "trust it, unpack it with gunzip first.",
                                   limit::kGzipExpansion));
  }
  int error = Z_OK;
  gzerror(file.get(), &error);
  if (error != Z_OK)
    throw InputError(path.string(), "the compressed data is damaged or cut short. Copy or export it again.");
  return bytes;
}

std::string read_start(const std::filesystem::path& path) {
  require_readable(path);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::string bytes(std::size_t{1} << 16U, '\0');
  const int count = file ? gzread(file.get(), bytes.data(), static_cast<unsigned>(bytes.size())) : 0;
  const bool is_cut = count == std::ssize(bytes);
  bytes.resize(static_cast<std::size_t>(std::max(count, 0)));
  // Drop a truncated multi-byte character, which would make the encoding detection reject UTF-8.
  while (is_cut && bytes.size() > 1 && bytes.back() != '\n' && bytes.back() != '\0' && (bytes.back() & 0x80) != 0)
    bytes.resize(bytes.size() - 2);
  std::string text = decode_text(std::move(bytes));
  if (is_cut && text.rfind('\n') != std::string::npos) text.resize(text.rfind('\n') + 1);
  return text;
}

}  // namespace rackcast::readers
