// The plan keys under "services".
#include <algorithm>
#include <map>

#include "hardware_db/support/text.hpp"
#include "simcore/performance/serving.hpp"
#include "simcore/planning/plan/sections.hpp"

namespace rackcast::sections {
namespace {

/// Returns every name of a precision. Only the first of each group of synonyms has a label, and so appears in forms.
FieldChoices precision_choices() {
  const std::map<std::string_view, const char*> labels{
      {"bf16", "BF16"}, {"fp8", "FP8"}, {"fp4", "FP4"}, {"int8", "8-bit weights"}, {"int4", "4-bit weights"}};
  FieldChoices choices{{kPublishedPrecision, "As published", "The format of the model's published weights."}};
  for (const std::string& synonyms : precision_names()) {
    for (const std::string_view name : split(synonyms, ' ')) {
      FieldChoice& choice = choices.emplace_back(FieldChoice{std::string(name)});
      if (name.data() == synonyms.data()) choice.label = labels.contains(name) ? labels.at(name) : choice.id;
    }
  }
  return choices;
}

std::vector<std::filesystem::path> model_config_file(const std::filesystem::path& path) {
  std::error_code absent;
  const std::filesystem::path config = std::filesystem::is_directory(path, absent) ? path / "config.json" : path;
  const std::filesystem::path quantisation = config.parent_path() / "hf_quant_config.json";
  if (std::filesystem::exists(quantisation, absent)) return {config, quantisation};
  return {config};
}

void require_service_load(const JsonField& json, const FieldScope& /*scope*/) {
  if (!json.find("users") && !json.find("requests"))
    json.fail(R"(give either "users", the peak number of users, or "requests", a request trace.)");
}

/// Names a service that has no name after its model, and refuses a duplicate name.
void finish_service(const JsonField& json, const FieldScope& scope) {
  auto& service = scope.get<ServiceSpec>();
  if (!json.find("name")) service.name = json.at("model").text();
  if (std::ranges::count(scope.get<Plan>().services, service.name, &ServiceSpec::name) > 1)
    json.fail("another service has this name too. Give each its own name.");
  if (service.self_hosted && service.api)
    json.fail(R"(a self-hosted service uses no API. Remove "api" or "self_hosted".)");
}

/// Marks a key that describes the load only while the service has no request trace.
FieldBuilder user_load(FieldBuilder field) {
  return field.always_written().only_without("requests", "the \"requests\" say this already. Remove one of the two.");
}

TableOf<ApiPrices> api_fields() {
  TableOf<ApiPrices> t;
  t.add("input_per_million", &ApiPrices::input_per_million, "Price per million input tokens")
      .unit("currency/million")
      .required()
      .range(0, 1e9)
      .help("The API's price of a million tokens of prompts.");
  t.add("output_per_million", &ApiPrices::output_per_million, "Price per million output tokens")
      .unit("currency/million")
      .required()
      .range(0, 1e9)
      .help("The API's price of a million tokens of answers.");
  return t;
}

}  // namespace

FieldBuilder model_name(FieldBuilder field) {
  return field
      .one_of("model", "id of a built-in model, or a path",
              [](const FieldScope&) { return choices_by_name(built_in_models()); })
      .or_file(is_model_file)
      .reads(model_config_file);
}

TableOf<ServiceSpec> service_fields() {
  TableOf<ServiceSpec> t;
  t.add("name", &ServiceSpec::name, "Name")
      .always_written()
      .by_default("the model's name")
      .help("The service's name, which must be unique in the plan.");
  model_name(t.add("model", &ServiceSpec::model, "Model"))
      .required()
      .help("A built-in model, or a Hugging Face config.json or its folder.");
  t.add("precision", &ServiceSpec::precision, "Precision")
      .one_of("precision", precision_choices())
      .always_written()
      .help("The number format in which the model is served. By default it is that of its published weights.");
  t.add("engine", &ServiceSpec::engine, "Engine")
      .one_of("engine", {{"vllm", "vLLM"}, {"sglang", "SGLang"}, {"trtllm", "TensorRT-LLM"}})
      .always_written()
      .advanced()
      .help("The serving software.");
  t.add("requests", &ServiceSpec::requests, "Load")
      .help(
          "A request trace, in place of a number of users. Latency targets then apply to the 95th percentile instead "
          "of the mean.");
  t.add("request_factor", &ServiceSpec::request_factor, "Request rate factor")
      .range(0.001, 1000)
      .only_with("requests", "there are no \"requests\" to scale. Remove this key.")
      .advanced()
      .help("Multiplies the rate at which the trace's requests arrive.");
  user_load(t.add("users", &ServiceSpec::users, "Peak users"))
      .range(1, 1e7)
      .by_default("required without a request trace")
      .help("The number of concurrent users at the peak.");
  user_load(t.add("pause_s", &ServiceSpec::pause_s, "Think time"))
      .unit("s")
      .range(0, 1e5)
      .help("The time from an answer to the same user's next request.");
  user_load(t.add("input_tokens", &ServiceSpec::input_tokens, "Input tokens per request"))
      .range(1, 1e7)
      .help("The length of each prompt.");
  user_load(t.add("output_tokens", &ServiceSpec::output_tokens, "Output tokens per request"))
      .range(1, 1e7)
      .help("The length of each answer.");
  t.add("max_ttft_ms", &ServiceSpec::max_ttft_ms, "Time to first token")
      .unit("ms")
      .range(1, 1e8)
      .always_written()
      .help("The latency target for the first token of an answer (TTFT).");
  t.add("max_tpot_ms", &ServiceSpec::max_tpot_ms, "Time per output token")
      .unit("ms")
      .range(0.1, 1e6)
      .always_written()
      .help("The latency target for each further token (TPOT).");
  t.add("mean_load", &ServiceSpec::mean_load, "Mean-to-peak load ratio")
      .percentage()
      .range(0.001, 1)
      .always_written()
      .help("The mean load over the service life, as a share of the peak load.");
  t.add("prefix_hit_rate", &ServiceSpec::prefix_hit_rate, "Prefix cache hit rate")
      .percentage()
      .range(0, 1)
      .advanced()
      .help("The share of the prompt tokens that are assumed to be found in the prefix cache.");
  t.add("draft_tokens", &ServiceSpec::draft_tokens, "Speculative draft tokens")
      .range(1, 16)
      .by_default("no speculation")
      .advanced()
      .help("The tokens that speculative decoding proposes per iteration.");
  t.add("draft_acceptance", &ServiceSpec::draft_acceptance, "Draft acceptance rate")
      .percentage()
      .range(0, 1)
      .only_with("draft_tokens", "this needs \"draft_tokens\". Add that key, or remove this one.")
      .advanced()
      .help("The assumed chance that a proposed token is accepted, if those before it were.");
  t.add("speed_factor", &ServiceSpec::speed_factor, "Speed factor")
      .range(0.05, 20)
      .advanced()
      .help("A factor on the predicted speed, from your own load test or to size for the slow end of the range.");
  t.add("self_hosted", &ServiceSpec::self_hosted, "Never use an API for this service")
      .help("Rules out paying per token, as for a model with your own weights.");
  t.add("api", &ServiceSpec::api, "API prices", api_fields())
      .by_default("the catalogue's cheapest for the model")
      .help("The prices for the option of paying per token.");
  t.prepare = require_service_load;
  t.finish = finish_service;
  return t;
}

}  // namespace rackcast::sections
