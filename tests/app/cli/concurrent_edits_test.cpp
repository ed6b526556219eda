#include <chrono>
#include <list>

#include "simcore/planning/plan/prices.hpp"
#include "tests/support/program.hpp"

namespace rackcast::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kEditors = 12;

std::vector<std::string> add_gpu_command(const std::string& id) {
  return {"catalog", "set", "gpu", id, "based_on", "L4"};
}

void start_editor(std::list<Running>& editors, std::vector<std::string> arguments, const fs::path& personal) {
  editors.emplace_back(std::move(arguments), [&](const char*) { ::setenv("RACKCAST_CATALOG", personal.c_str(), 1); });
}

void require_success(std::list<Running>& editors) {
  for (Running& editor : editors) {
    const Finished finished = editor.finish();
    CAPTURE(finished.err);
    REQUIRE(finished.status == 0);
  }
  editors.clear();
}

std::ptrdiff_t entries_in(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

}  // namespace

TEST_CASE("concurrent edits of a new personal catalogue are all kept, also through a link") {
  const Folder folder;
  const fs::path file = folder.path() / "real/catalog.json";
  const fs::path link = folder.path() / "link.json";
  fs::create_directory(file.parent_path());
  fs::create_symlink(file, link);
  std::list<Running> editors;
  for (std::size_t index = 0; index < kEditors; ++index)
    start_editor(editors, add_gpu_command("first-" + std::to_string(index)), index % 2 == 0 ? file : link);
  require_success(editors);
  CHECK(load_entries(file).size() == kEditors);

  const Folder lists;
  for (std::size_t index = 0; index < kEditors; ++index) {
    const std::string number = std::to_string(index);
    start_editor(editors, {"catalog", "unset", "gpu", "first-" + number}, link);
    start_editor(editors,
                 {"catalog", "import", lists.write(number, "id,field,value\nsecond-" + number + ",based_on,L4\n")},
                 file);
  }
  require_success(editors);
  const std::vector<CatalogEntry> entries = load_entries(file);
  CHECK(entries.size() == kEditors);
  for (const CatalogEntry& entry : entries) CHECK(entry.id.starts_with("second-"));
  CHECK(fs::is_symlink(link));
  CHECK(entries_in(file.parent_path()) == 1);
}

TEST_CASE("concurrent edits of a plan are all kept, and leave nothing beside it") {
  const Folder folder;
  const std::string plan = folder.write("plan.json", rackcast({"example", "small-firm"}).out);
  const std::size_t before = load_plan(plan, catalog()).catalog.size();
  const fs::path no_catalog = folder.path() / "none.json";
  std::list<Running> editors;
  for (std::size_t index = 0; index < kEditors; ++index) {
    std::vector<std::string> set = add_gpu_command("new-" + std::to_string(index));
    set.push_back("--plan=" + plan);
    start_editor(editors, set, no_catalog);
    start_editor(editors, {"catalog", index % 2 == 0 ? "keep" : "refresh", plan}, no_catalog);
  }
  require_success(editors);
  CHECK(load_plan(plan, catalog()).catalog.size() == before + kEditors);
  CHECK(entries_in(folder.path()) == 1);
}

TEST_CASE("a file's lock survives its replacement, and ends with its holder") {
  const Folder folder;
  const fs::path file = folder.path() / "plan.json";
  const auto is_locked = [&] { return os::FileLock(file, std::chrono::milliseconds(20)).timed_out(); };
  {
    const os::FileLock lock(file, std::chrono::milliseconds(0));
    CHECK(is_locked());
    write_file(file, "new");
    CHECK(is_locked());
  }
  CHECK_FALSE(is_locked());
}

}  // namespace rackcast::test
