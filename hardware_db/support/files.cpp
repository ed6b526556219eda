#include "hardware_db/support/files.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>
#include <iostream>

#include "hardware_db/support/archive.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"

namespace rackcast {
namespace {

namespace fs = std::filesystem;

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

void throw_if_unwritable(const std::error_code& error, const fs::path& path) {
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
  if (is_member_path(path)) return read_member(path, limit::kFileBytes);
  require_readable(path);
  std::ifstream file(path, std::ios::binary);
  return read_stream(file, path.string());
}

std::string read_standard_input() { return read_stream(std::cin, "standard input"); }

void require_writable(const fs::path& path) { throw_if_unwritable(os::write_error(path), path); }

void write_file(const fs::path& path, std::string_view content) {
  throw_if_unwritable(os::replace_file(path, content), path);
}

}  // namespace rackcast
