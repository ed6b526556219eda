#include "hardware_db/support/files.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <optional>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"

namespace rackcast {
namespace {

namespace fs = std::filesystem;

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
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (stream.read(buffer.data(), buffer.size()) || stream.gcount() > 0) {
    bytes.append(buffer.data(), static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > limit::kFileBytes)
      throw InputError(name, "larger than 64 MiB. Check that this is the right file.");
  }
  if (stream.bad()) throw DiskError(name, "reading it failed. Check the disk, or copy the file again.");
  return bytes;
}

void refuse_on(const std::error_code& error, const fs::path& path) {
  if (!error) return;
  const std::string cause = fmt::format("cannot be written ({}).", error.message());
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory)
    throw InputError(path.string(), cause + " Its folder is not there. Make it, or choose another.");
  if (error == std::errc::is_a_directory || error == std::errc::filename_too_long)
    throw InputError(path.string(), cause + " Choose another name.");
  if (error == std::errc::permission_denied || error == std::errc::read_only_file_system ||
      error == std::errc::operation_not_permitted)
    throw InputError(path.string(), cause + " It or its folder is read-only. Choose a place that you may write to.");
  throw DiskError(path.string(),
                  cause + " Any earlier version is unharmed. Make room on the disk, or choose another folder.");
}

}  // namespace

void require_readable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw InputError(path.string(), "this is a folder. Name a file inside it.");
  const std::error_code error = os::read_error(path);
  if (error == std::errc::no_such_file_or_directory)
    throw InputError(path.string(), "no such file. Check the name and the folder.");
  if (error)
    throw InputError(path.string(), fmt::format("cannot be read ({}). Check its permissions.", error.message()));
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

void require_writable(const fs::path& path) { refuse_on(os::write_error(path), path); }

void write_file(const fs::path& path, std::string_view content) { refuse_on(os::replace_file(path, content), path); }

}  // namespace rackcast
