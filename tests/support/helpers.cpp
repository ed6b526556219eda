#include "tests/support/helpers.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include "workloads/calendar.hpp"

namespace rackcast::test {

namespace fs = std::filesystem;

Folder::Folder() {
  std::string name = (fs::temp_directory_path() / "rackcast-test-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  path_ = fs::canonical(name);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Folder::write(const std::string& name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

fs::path sample(const std::string& name) { return fs::path(RACKCAST_SOURCE_DIR) / "tests/samples" / name; }

std::optional<fs::path> reference_data(const std::string& name) {
  fs::path path = fs::path(RACKCAST_SOURCE_DIR) / "../shared" / name;
  if (fs::exists(path)) return path;
  std::cout << "SKIPPED: the reference data is not beside the checkout\n";
  return std::nullopt;
}

Trace trace_of(const std::string& text, const ReadOptions& options) { return parse_trace(text, "jobs.txt", options); }

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

fs::path write_plan_with_an_outage(const Folder& folder) {
  constexpr int kMarchFirst = 1'772'323'200;
  std::string jobs = "submit,wait,runtime,time_limit,gpus,nodes\n";
  for (int hour = 0; hour < 100; ++hour) {
    const int wait = hour >= 48 && hour < 54 ? 54 - hour : 0;
    jobs += iso_time(Seconds(kMarchFirst + hour * 3600)) + ',' + std::to_string(wait * 3600) + ",1800,3600,0.5,1\n";
  }
  folder.write("jobs.csv", jobs);
  return folder.write("plan.json", R"({"format": "rackcast-plan/1", "workload": {"trace": "jobs.csv"},
                                      "today": {"nodes": 1, "gpus_per_node": 4}})");
}

void PlainEngine::start(std::uint32_t ticket, Seconds work, StorageUse /*storage*/, const UplinkUse& /*uplinks*/) {
  ends_.emplace(now_ + work, ticket);
}

Seconds PlainEngine::advance(Seconds until, std::vector<std::uint32_t>& done) {
  now_ = ends_.empty() ? until : std::min(until, ends_.begin()->first);
  for (; !ends_.empty() && ends_.begin()->first <= now_; ends_.erase(ends_.begin()))
    done.push_back(ends_.begin()->second);
  return now_;
}

}  // namespace rackcast::test
