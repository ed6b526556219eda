#include "workloads/job_class.hpp"

#include "hardware_db/support/json_field.hpp"
#include "resources/resources.hpp"

namespace rackcast {
namespace {

JobClass read_class(const JsonField& record) {
  const auto value = [&](std::string_view key) { return read_fact(record, key).value(); };
  return {.id = record.at("id").text(),
          .name = record.at("name").text(),
          .tensor_share = value("tensor_share"),
          .fp32_share = value("fp32_share"),
          .fp64_share = value("fp64_share"),
          .memory_share = value("memory_share"),
          .vram_gb = value("vram_gb"),
          .step = Seconds(value("step_s")),
          .all_reduce = value("all_reduce_gb") * kGigabyte,
          .overlap = value("overlap"),
          .storage = BytesPerSecond(value("storage_mbs") * 1e6),
          .provenance = read_fact(record, "tensor_share").provenance};
}

}  // namespace

const JobClasses& JobClasses::built_in() {
  static const JobClasses classes = [] {
    const JsonField file = JsonField::parse(resource("catalog/job_classes.json"), "job_classes.json");
    JobClasses loaded{{"job class"}, file.at("reference").at("gpu").text()};
    for (const auto& record : file.at("classes").elements()) loaded.records.push_back(read_class(record));
    return loaded;
  }();
  return classes;
}

}  // namespace rackcast
