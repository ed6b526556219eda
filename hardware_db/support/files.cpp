#include "hardware_db/support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <optional>

#include "hardware_db/support/input_error.hpp"

namespace rackcast {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

/// Bytes that mean nothing in the source encoding become "?". With `strict`, they give no result.
std::optional<std::string> to_utf8(std::string& bytes, const char* encoding, std::size_t unit, bool strict) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  std::string text;
  std::array<char, 65536> buffer{};
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  while (in_left > 0) {
    char* out = buffer.data();
    std::size_t out_left = buffer.size();
    const bool stuck =
        iconv(converter, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(buffer.data(), buffer.size() - out_left);
    if (!stuck) continue;
    if (strict) break;
    text += '?';
    const std::size_t skipped = std::min(unit, in_left);
    in += skipped;
    in_left -= skipped;
  }
  iconv_close(converter);
  return in_left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

bool has_utf8_character(std::string_view bytes) {
  return std::ranges::adjacent_find(bytes, [](unsigned char lead, unsigned char next) {
           return lead >= 0xc2 && lead <= 0xf4 && (next & 0xc0U) == 0x80U;
         }) != bytes.end();
}

bool is_ascii(std::string_view bytes) {
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    seen |= word;
  }
  for (const char c : bytes) seen |= static_cast<unsigned char>(c);
  return (seen & 0x8080808080808080U) == 0;
}

const char* utf16_kind(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  if (bytes.size() < 4 || (bytes[0] == 0) == (bytes[1] == 0) || (bytes[0] == 0) != (bytes[2] == 0)) return nullptr;
  return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
}

std::string read_stream(std::istream& stream, const std::string& name) {
  constexpr std::size_t kLargest = std::size_t{64} << 20U;
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (stream.read(buffer.data(), buffer.size()) || stream.gcount() > 0) {
    bytes.append(buffer.data(), static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > kLargest) throw InputError(name, "larger than 64 MiB. Check that this is the right file.");
  }
  return bytes;
}

}  // namespace

void require_readable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw InputError(path.string(), "this is a folder. Name a file inside it.");
  if (::access(path.c_str(), R_OK) == 0) return;
  if (errno == ENOENT) throw InputError(path.string(), "no such file. Check the name and the folder.");
  throw InputError(path.string(), fmt::format("cannot be read ({}). Check its permissions.", last_error()));
}

std::string read_file(const fs::path& path) {
  require_readable(path);
  std::ifstream file(path, std::ios::binary);
  return read_stream(file, path.string());
}

std::string read_standard_input() { return read_stream(std::cin, "standard input"); }

std::string decode_text(std::string bytes) {
  if (const char* encoding = utf16_kind(bytes)) {
    bytes = to_utf8(bytes, encoding, 2, false).value_or("");
  } else if (!is_ascii(bytes) && !to_utf8(bytes, "UTF-8", 1, true)) {
    // A log in UTF-8 may hold a name that was cut in the middle of a character; that does not make it Windows-1252.
    bytes = to_utf8(bytes, has_utf8_character(bytes) ? "UTF-8" : "WINDOWS-1252", 1, false).value_or("");
  }
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  if (bytes.find('\r') != std::string::npos) {
    if (bytes.find('\n') == std::string::npos) std::ranges::replace(bytes, '\r', '\n');
    std::erase(bytes, '\r');
  }
  if (bytes.ends_with('\x1a')) bytes.pop_back();  // the end-of-file mark of DOS tools
  return bytes;
}

bool write_all(int file, std::string_view content) {
  while (!content.empty()) {
    const auto written = ::write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

void write_file(const fs::path& path, std::string_view content) {
  std::error_code ignored;
  const auto status = fs::status(path, ignored);
  // A device or a pipe is written to, never replaced; a link is followed.
  const bool direct = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path target = fs::is_regular_file(status) ? fs::canonical(path) : path;
  const fs::path draft = direct ? path : fs::path(fmt::format("{}.{}.part", target.string(), ::getpid()));
  const int file = ::open(draft.c_str(), O_WRONLY | O_CLOEXEC | (direct ? 0 : O_CREAT | O_EXCL), 0666);
  bool done = file >= 0 && write_all(file, content);
  if (done && !direct) {
    if (fs::exists(status)) fs::permissions(draft, status.permissions(), ignored);
    done = ::fsync(file) == 0 && ::rename(draft.c_str(), target.c_str()) == 0;
  }
  const std::string cause = last_error();
  if (file >= 0) ::close(file);
  if (done) return;
  if (file >= 0 && !direct) fs::remove(draft, ignored);
  throw InputError(path.string(),
                   fmt::format("cannot be written ({}). Choose a folder with room that you may write to.", cause));
}

}  // namespace rackcast
