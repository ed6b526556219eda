#include "workloads/readers/gzip.hpp"

#include <zlib.h>

#include <memory>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/large.hpp"

namespace rackcast::readers {

// zlib passes a file that is not gzip through as it is.
std::string read_bytes(const std::filesystem::path& path) {
  constexpr std::size_t kLargest = std::size_t{8} << 30U;
  constexpr unsigned kChunk = 1U << 20U;
  require_readable(path);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError(path.string(), "cannot be opened. Check its permissions.");
  std::string bytes;
  std::error_code no_size;
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size)
    reserve_large(bytes, std::min(size, kLargest) + kChunk);
  for (int count = 1; count > 0;) {
    const std::size_t held = bytes.size();
    if (held > kLargest) throw InputError(path.string(), "holds more than 8 GiB. Split it, and name all the parts.");
    bytes.resize(held + kChunk);
    count = gzread(file.get(), bytes.data() + held, kChunk);
    bytes.resize(held + static_cast<std::size_t>(std::max(count, 0)));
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
  // Half a character would make UTF-8 pass for something else.
  while (is_cut && bytes.size() > 1 && bytes.back() != '\n' && bytes.back() != '\0' && (bytes.back() & 0x80) != 0)
    bytes.resize(bytes.size() - 2);
  std::string text = decode_text(std::move(bytes));
  if (is_cut && text.rfind('\n') != std::string::npos) text.resize(text.rfind('\n') + 1);
  return text;
}

}  // namespace rackcast::readers
