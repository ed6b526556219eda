#include "simcore/planning/plan/input_files.hpp"

#include <algorithm>
#include <set>

#include "simcore/planning/plan/plan_fields.hpp"

namespace rackcast {

std::vector<std::filesystem::path*> named_paths(Plan& plan) {
  using std::filesystem::path;
  std::vector<path*> paths;
  visit_fields(plan_fields(), FieldScope().with(plan), [&](const Field& field, const FieldScope& scope) {
    if (field.type != FieldType::kPath) return;
    void* member = field.locate(scope.innermost());
    if (field.shape == FieldShape::kSingle) {
      paths.push_back(static_cast<path*>(member));
    } else if (field.shape == FieldShape::kOptional) {
      if (auto& named = *static_cast<std::optional<path>*>(member)) paths.push_back(&*named);
    } else if (field.shape == FieldShape::kList) {
      for (path& named : *static_cast<std::vector<path>*>(member)) paths.push_back(&named);
    } else {
      for (auto& entry : *static_cast<std::map<std::string, path>*>(member)) paths.push_back(&entry.second);
    }
  });
  return paths;
}

namespace {

std::vector<std::filesystem::path*> missing_paths(Plan& plan) {
  std::vector<std::filesystem::path*> paths = named_paths(plan);
  std::error_code counts_as_missing;
  std::erase_if(paths, [&](const auto* path) { return std::filesystem::exists(*path, counts_as_missing); });
  return paths;
}

}  // namespace

std::vector<std::filesystem::path> missing_files(Plan plan) {
  plan.tender.quotes.clear();
  std::vector<std::filesystem::path> files;
  std::ranges::transform(missing_paths(plan), std::back_inserter(files), [](const auto* path) { return *path; });
  return files;
}

void relocate(Plan& plan, const std::filesystem::path& from, const std::filesystem::path& to) {
  for (std::filesystem::path* path : missing_paths(plan)) {
    const std::filesystem::path beside = *path == from ? to : to.parent_path() / path->filename();
    if (std::error_code absent; std::filesystem::exists(beside, absent)) *path = beside;
  }
}

std::vector<std::filesystem::path> input_files(const Plan& plan) {
  Plan visited = plan;
  std::vector<std::filesystem::path> files;
  visit_fields(plan_fields(), FieldScope().with(visited), [&](const Field& field, const FieldScope& scope) {
    if (field.table) return;
    for (const FieldValue& value : field.values(scope.innermost())) {
      if (!field.names_file(value)) continue;
      if (field.files_behind == nullptr) {
        files.emplace_back(value.text);
      } else {
        std::ranges::move(field.files_behind(value.text), std::back_inserter(files));
      }
    }
  });
  std::set<std::filesystem::path> seen;
  std::erase_if(files, [&](const std::filesystem::path& file) { return !seen.insert(file.lexically_normal()).second; });
  return files;
}

bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code unknown;
  if (std::filesystem::equivalent(first, second, unknown)) return true;
  const auto resolved = [&](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unknown), unknown);
  };
  const std::filesystem::path target = resolved(first);
  return !target.empty() && target == resolved(second);
}

}  // namespace rackcast
