#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "hardware_db/catalog/catalog.hpp"
#include "simcore/simulator.hpp"
#include "tests/support/catch.hpp"
#include "workloads/readers/read_trace.hpp"

namespace rackcast::test {

inline const Catalog& catalog() { return Catalog::built_in(); }

/// The value, or an exception that fails the test.
template <typename Value>
[[nodiscard]] Value must(std::optional<Value> value) {
  if (!value) throw std::logic_error("a value is missing");
  return std::move(*value);
}

/// A folder that goes with its files when the test ends.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

/// A file under tests/samples.
[[nodiscard]] std::filesystem::path sample(const std::string& name);

/// A path in the reference data beside the checkout. Where that is absent, reports the test as skipped.
[[nodiscard]] std::optional<std::filesystem::path> reference_data(const std::string& name);

[[nodiscard]] Trace trace_of(const std::string& text, const ReadOptions& options = {});
[[nodiscard]] std::string joined(const std::vector<std::string>& lines);

/// Writes a plan for a node of 4 GPUs, whose log has hourly jobs that waited through maintenance of 6 hours from
/// 2026-03-03T00:00. Returns the plan's path.
std::filesystem::path write_plan_with_an_outage(const Folder& folder);

/// Runs jobs at full speed and times no collective, in this process.
class PlainEngine : public Engine {
 public:
  [[nodiscard]] const Network& network(std::size_t /*index*/) const override { return network_; }
  Seconds ring_step(std::size_t /*network*/, const RingStep& /*step*/) override { return {}; }
  [[nodiscard]] Seconds lost_on_uplinks() const override { return {}; }
  void start(std::uint32_t ticket, Seconds work, StorageUse storage, const UplinkUse& uplinks) override;
  Seconds advance(Seconds until, std::vector<std::uint32_t>& done) override;

 private:
  Network network_;
  Seconds now_;
  std::multimap<Seconds, std::uint32_t> ends_;
};

}  // namespace rackcast::test

template <typename Unit>
struct Catch::StringMaker<rackcast::Quantity<Unit>> {
  static std::string convert(rackcast::Quantity<Unit> quantity) { return std::to_string(quantity.value()); }
};
