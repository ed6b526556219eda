#include "simcore/planning/cache/result_cache.hpp"

#include <fmt/core.h>

#include "hardware_db/support/archive.hpp"
#include "hardware_db/support/hash.hpp"
#include "hardware_db/support/os.hpp"
#include "simcore/planning/cache/cache_folder.hpp"
#include "simcore/planning/plan/input_files.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast {

CachedResult::CachedResult(const std::optional<std::filesystem::path>& folder, std::string_view request,
                           const Plan& plan, const Catalog& base) {
  if (!folder) return;
  folder_ = *folder;
  settings_ = fmt::format("{}\n{}\n{}\n{}", build_stamp(), request, to_json_text(plan, {}), entries_text(base.entries));
  inputs_ = input_files(plan);
  key_ = current_key();
}

std::optional<std::string> CachedResult::current_key() const {
  Hasher hasher;
  hasher.add(settings_);
  for (const std::filesystem::path& input : inputs_) {
    const std::filesystem::path file = archive_of(input).value_or(input);
    std::error_code absent;
    const bool exists = std::filesystem::exists(file, absent);
    if (exists && (!std::filesystem::is_regular_file(file, absent) || os::read_error(file))) return std::nullopt;
    hasher.add(fmt::format("\n{} {}", exists ? hash_file(file) : "none", input.string()));
  }
  return hasher.hex();
}

std::optional<std::string> CachedResult::load() const {
  return key_ ? CacheFolder(folder_).load(CacheEntryKind::kResult, *key_) : std::nullopt;
}

void CachedResult::store(std::string_view result) const {
  if (key_ && key_ == current_key()) CacheFolder(folder_).store(CacheEntryKind::kResult, *key_, result);
}

}  // namespace rackcast
