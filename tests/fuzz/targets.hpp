#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace rackcast::fuzz {

/// Gives bytes to one parser, by way of files in `folder` where it reads files. Throws InputError for bytes that it
/// refuses, and anything else for a fault.
using Target = std::function<void(const std::string& bytes, const std::filesystem::path& folder)>;

/// Each is named as its folder in tests/fuzz/inputs.
[[nodiscard]] const std::map<std::string, Target>& targets();

}  // namespace rackcast::fuzz
