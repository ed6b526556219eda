#include "hardware_db/support/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <fstream>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"

namespace rackcast {

Hasher::Hasher() : state_(XXH3_createState()) {
  if (!state_) throw std::bad_alloc();
  XXH3_128bits_reset(state_.get());
}

void Hasher::Free::operator()(XXH3_state_s* state) const { XXH3_freeState(state); }

void Hasher::add(std::string_view bytes) { XXH3_128bits_update(state_.get(), bytes.data(), bytes.size()); }

std::string Hasher::hex() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hash_file(const std::filesystem::path& path) {
  require_readable(path);
  std::ifstream file(path, std::ios::binary);
  Hasher hasher;
  std::array<char, 65536> buffer{};
  while (file.read(buffer.data(), buffer.size()) || file.gcount() > 0)
    hasher.add({buffer.data(), static_cast<std::size_t>(file.gcount())});
  if (file.bad()) throw DiskError(path.string(), "reading it failed. Check the disk, or copy the file again.");
  return hasher.hex();
}

}  // namespace rackcast
