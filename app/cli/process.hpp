#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace rackcast::cli {

struct Reply {
  int status = 0;    ///< -1 where a signal ended it
  std::string text;  ///< of both streams
};

/// Runs a program to its end, with no shell between. Nothing where it cannot be started.
std::optional<Reply> call(std::vector<std::string> words, std::string_view input = {});

[[nodiscard]] std::filesystem::path own_program();

}  // namespace rackcast::cli
