#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace rackcast {

/// Computes a 128-bit XXH3 hash in pieces. It detects accidental changes, and is not cryptographic.
class Hasher {
 public:
  Hasher();

  /// Appends bytes. Their length is not hashed, so "ab" then "c" gives the same hash as "a" then "bc".
  void add(std::string_view bytes);

  /// Returns the hash of all bytes so far, as 32 hexadecimal digits.
  [[nodiscard]] std::string hex() const;

 private:
  struct Free {
    void operator()(XXH3_state_s* state) const;
  };
  std::unique_ptr<XXH3_state_s, Free> state_;
};

/// Returns the hash of a file's content, whatever its size. Throws InputError if the file cannot be read.
[[nodiscard]] std::string hash_file(const std::filesystem::path& path);

}  // namespace rackcast
