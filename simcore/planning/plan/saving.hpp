#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "simcore/planning/plan/plan.hpp"

// Writes files without destroying an input or another process's edit.
namespace rackcast {

/// Throws InputError if `output` is one of `inputs` or the personal catalogue, by any path or link. An input counts
/// even if it does not exist yet, because the next run would read the output in its place.
void refuse_to_overwrite(const std::filesystem::path& output, std::vector<std::filesystem::path> inputs);

/// Throws InputError if `output` is a file that the plan reads, the plan's own file, or the personal catalogue.
/// `plan_file` is empty for a plan that has no file.
void refuse_to_overwrite(const std::filesystem::path& output, const Plan& plan, const std::filesystem::path& plan_file);

/// Runs `action` while holding the advisory lock of `file`. Throws InputError if another process holds the lock for a
/// minute. Calls must not be nested.
void with_file_lock(const std::filesystem::path& file, const std::function<void()>& action);

/// Reads the personal catalogue's entries, applies `change` and saves them, all under the file's lock. Returns the
/// saved entries. If `change` throws or the result is invalid, the file stays as it was.
std::vector<CatalogEntry> update_personal_catalog(const std::function<void(std::vector<CatalogEntry>&)>& change);

/// Reads a plan, applies `change`, keeps its prices and saves it, all under the file's lock. Returns the saved plan.
/// If `change` throws or the result is invalid, the file stays as it was.
Plan update_plan(const std::filesystem::path& file, const Catalog& base, const std::function<void(Plan&)>& change);

}  // namespace rackcast
