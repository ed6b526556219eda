#include "simcore/planning/plan/saving.hpp"

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/os.hpp"
#include "simcore/planning/plan/input_files.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "workloads/calendar.hpp"

namespace rackcast {

void refuse_to_overwrite(const std::filesystem::path& output, std::vector<std::filesystem::path> inputs) {
  // Writing to a terminal or a pipe destroys nothing.
  if (std::error_code absent; std::filesystem::is_other(output, absent)) return;
  inputs.push_back(personal_catalog_file());
  for (const std::filesystem::path& input : inputs) {
    if (!is_same_file(os::link_target(input), os::link_target(output))) continue;
    const std::string other_name = input == output ? "" : " (" + input.string() + ')';
    throw InputError(output.string(), "this file is also an input" + other_name +
                                          ", and writing would overwrite it. Choose another name.");
  }
}

void refuse_to_overwrite(const std::filesystem::path& output, const Plan& plan,
                         const std::filesystem::path& plan_file) {
  std::vector<std::filesystem::path> inputs = input_files(plan);
  if (!plan_file.empty()) inputs.push_back(plan_file);
  refuse_to_overwrite(output, std::move(inputs));
}

void with_file_lock(const std::filesystem::path& file, const std::function<void()>& action) {
  std::error_code absent;
  // Keep waiting for as long as the file keeps changing, since that means that other editors are taking their turns.
  for (bool file_changed = true; file_changed;) {
    const auto modified = std::filesystem::last_write_time(file, absent);
    const os::FileLock lock(file, std::chrono::minutes(1));
    if (!lock.timed_out()) return action();
    file_changed = std::filesystem::last_write_time(file, absent) != modified;
  }
  throw InputError(file.string(),
                   "another program has held the lock on its folder for a minute, so nothing was changed. Let that "
                   "program finish, and try again.");
}

std::vector<CatalogEntry> update_personal_catalog(const std::function<void(std::vector<CatalogEntry>&)>& change) {
  const std::filesystem::path file = personal_catalog_file();
  std::error_code ignored;  // the lock needs the folder, and saving reports a failure to create it
  std::filesystem::create_directories(file.parent_path(), ignored);
  std::vector<CatalogEntry> entries;
  with_file_lock(file, [&] {
    entries = load_entries(file);
    change(entries);
    save_entries(entries, file);
  });
  return entries;
}

Plan update_plan(const std::filesystem::path& file, const Catalog& base, const std::function<void(Plan&)>& change) {
  Plan plan;
  with_file_lock(file, [&] {
    plan = load_plan(file, base);
    change(plan);
    (void)parse_plan(to_json_text(plan, {}), file.string(), {}, base);  // never save a plan that would not open
    keep_prices(plan, base, today());
    save_plan(plan, file);
  });
  return plan;
}

}  // namespace rackcast
