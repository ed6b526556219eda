#include "simcore/planning/plan/services_json.hpp"

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/performance/serving.hpp"
#include "simcore/planning/plan/json_writer.hpp"

namespace rackcast {
namespace {

void read_load(const JsonField& entry, const std::filesystem::path& folder, ServiceSpec& service) {
  if (const auto requests = entry.find("requests")) {
    service.requests = folder / requests->text();
    entry.read("request_factor", service.request_factor, 0.001, 1000);
    for (const char* key : {"users", "pause_s", "input_tokens", "output_tokens"}) {
      if (const auto rival = entry.find(key)) rival->fail("the \"requests\" say this already. Remove one of the two.");
    }
    return;
  }
  if (!entry.find("users")) entry.fail(R"(give either "users", at the peak, or "requests", a trace of them.)");
  if (const auto factor = entry.find("request_factor")) factor->fail("there are no \"requests\" to scale. Remove it.");
  entry.read("users", service.users, 1, 1e7);
  entry.read("pause_s", service.pause_s, 0, 1e5);
  entry.read("input_tokens", service.input_tokens, 1, 1e7);
  entry.read("output_tokens", service.output_tokens, 1, 1e7);
}

}  // namespace

std::vector<ServiceSpec> read_services(const JsonField& plan, const std::filesystem::path& folder) {
  std::vector<ServiceSpec> services;
  for (const JsonField& entry : plan.list("services")) {
    entry.allow({"name", "model", "precision", "engine", "max_ttft_ms", "max_tpot_ms", "users", "pause_s",
                 "input_tokens", "output_tokens", "requests", "request_factor", "mean_load"});
    const JsonField model = entry.at("model");
    ServiceSpec service{model.text(), is_model_file(model.text()) ? (folder / model.text()).string()
                                                                  : model.one_of("model", built_in_models().ids())};
    entry.read("name", service.name);
    if (std::ranges::count(services, service.name, &ServiceSpec::name) > 0)
      entry.fail("another service has this name too. Give each its own.");
    if (const auto precision = entry.find("precision")) {
      std::vector<std::string> names;
      for (const std::string& synonyms : precision_names()) {
        for (const std::string_view name : split(synonyms, ' ')) names.emplace_back(name);
      }
      service.precision = precision->one_of("precision", names);
    }
    if (const auto engine = entry.find("engine"))
      service.engine = engine->one_of("engine", {"vllm", "sglang", "trtllm"});
    entry.read("max_ttft_ms", service.max_ttft_ms, 1, 1e8);
    entry.read("max_tpot_ms", service.max_tpot_ms, 0.1, 1e6);
    entry.read("mean_load", service.mean_load, 0.001, 1);
    read_load(entry, folder, service);
    services.push_back(std::move(service));
  }
  return services;
}

nlohmann::ordered_json write_service(const ServiceSpec& s, const std::filesystem::path& folder) {
  std::string model = is_model_file(s.model) ? path_from(folder, s.model) : s.model;
  if (is_model_file(s.model) && !is_model_file(model)) model.insert(0, "./");
  JsonWriter out;
  out.put("name", s.name).put("model", model).put("precision", s.precision).put("engine", s.engine);
  if (s.requests) {
    out.put("requests", path_from(folder, *s.requests)).put("request_factor", s.request_factor, 1.0);
  } else {
    out.put("users", s.users)
        .put("pause_s", s.pause_s)
        .put("input_tokens", s.input_tokens)
        .put("output_tokens", s.output_tokens);
  }
  return out.put("max_ttft_ms", s.max_ttft_ms).put("max_tpot_ms", s.max_tpot_ms).put("mean_load", s.mean_load).done();
}

}  // namespace rackcast
