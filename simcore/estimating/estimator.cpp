#include "simcore/estimating/estimator.hpp"

#include <algorithm>
#include <set>

#include "hardware_db/support/text.hpp"
#include "simcore/estimating/estimate_codes.hpp"
#include "simcore/json_text.hpp"
#include "simcore/performance/gpu_rates.hpp"
#include "simcore/performance/service_spec.hpp"

namespace rackcast {
namespace {

Estimate begin_estimate(const ModelShape& model, const Gpu& gpu, int gpus, std::vector<Part> time_ms,
                        std::vector<Part> memory_gib) {
  Estimate estimate{model.name, gpu.id, model.weights(), gpus};
  for (const Part& part : memory_gib) estimate.peak_gib += part.amount;
  estimate.vram_gib = vram_of(gpu) / kGibibyte;
  estimate.bottleneck = std::ranges::max(time_ms, {}, &Part::amount).name;
  estimate.time_ms = std::move(time_ms);
  estimate.memory_gib = std::move(memory_gib);
  return estimate;
}

Finding held_out_error(const Errors& errors) {
  return {.code = code::estimate::kHeldOutError, .arguments{{"median", errors.median}, {"p90", errors.p90}}};
}

const char* link_name(const Gpu& gpu) { return gpu.is_card ? "pcie" : "nvlink"; }

TrainingEstimate estimate_one(const TrainingCase& question, const Fields& fields, const Collectives& collectives,
                              const Catalog& catalog) {
  constexpr std::size_t kLayoutsShown = 6;
  const auto& [hardware, job, choices, notes] = question;
  const Gpu& gpu = *hardware.gpu;
  const auto ranked =
      rank_layouts(job, possible_layouts(job, choices, hardware.gpus_per_node), gpu, collectives, catalog);
  const auto& [best, memory, step] = ranked.front();
  TrainingEstimate estimate{begin_estimate(job.model, gpu, job.gpus,
                                           {{"compute", step.compute / kMillisecond},
                                            {"memory", step.memory / kMillisecond},
                                            {link_name(gpu), step.nvlink / kMillisecond},
                                            {"fabric", step.fabric / kMillisecond},
                                            {"bubble", step.bubble / kMillisecond}},
                                           {{"weights and optimiser", memory.states / kGibibyte},
                                            {"activations", memory.activations / kGibibyte},
                                            {"logits and buffers", memory.workspace / kGibibyte}})};
  const double tokens = 1.0 * job.global_batch * job.seq_len;
  estimate.fits = memory.total() <= vram_of(gpu);
  estimate.step_s = step.total().value();
  estimate.tokens_per_s = tokens / estimate.step_s;
  estimate.mfu = estimate.tokens_per_s * useful_flops_per_token(job) /
                 (job.gpus * gpu.tensor_tflops.value() * 1e12 * (job.fp8 ? speed_up(gpu, gpu.fp8_tflops) : 1));
  estimate.global_batch = job.global_batch;
  std::set<std::tuple<int, int, int, Sharding>> shown;
  for (const auto& [l, its_memory, its_step] : ranked) {
    if (shown.size() == kLayoutsShown || !shown.emplace(l.tp, l.pp, l.cp, l.sharding).second) continue;
    estimate.layouts.push_back({l.dp(job.gpus), l.tp, l.pp, l.cp, l.vp, name_of(l.sharding), name_of(l.checkpointing),
                                l.micro_batch, tokens / its_step.total().value(), its_memory.total() / kGibibyte});
  }

  std::vector<Finding>& findings = estimate.findings = case_caveats(question, fields);
  if (const auto enough = estimate.fits ? std::nullopt : fewest_gpus(question))
    findings.push_back({.code = code::estimate::kFitsOnMoreGpus,
                        .severity = Severity::kNote,
                        .arguments{{"gpus", static_cast<double>(*enough)}}});
  findings.push_back(held_out_error(catalog.constants.training_error));
  if (estimate.fits && estimate.peak_gib > kComfortableVram * estimate.vram_gib)
    findings.push_back({code::estimate::kTightFit});
  if (job.gpus > hardware.gpus_per_node &&
      step.fabric > std::max({step.compute, step.memory, step.nvlink, step.bubble}))
    findings.push_back({code::estimate::kFabricUnvalidated});
  return estimate;
}

double request_tokens(const ServiceDemand& demand) { return demand.input_tokens + demand.output_tokens; }

/// Returns the layout that the case specifies, or else the fastest on its GPUs, or else the smallest that holds the
/// load.
Deployment choose_deployment(const InferenceCase& question, const Collectives& collectives, const Catalog& catalog) {
  const ServiceDemand& demand = question.demand;
  auto shapes = replica_shapes(demand.model.shape, collectives.network());
  if (question.tp || question.pp) shapes = {{question.tp.value_or(1), question.pp.value_or(1)}};
  Deployment best;
  std::pair<double, double> best_score{-1e300, 0};
  for (const auto& [tp, pp] : shapes) {
    if (question.gpus.value_or(tp * pp) % (tp * pp) != 0) continue;
    const int replicas = question.gpus.value_or(tp * pp) / (tp * pp);
    const Replica replica(demand.model, *question.hardware.gpu, tp, pp, collectives, catalog.rules, catalog.constants);
    const auto users =
        question.concurrency ? std::optional(std::max(1.0, *question.concurrency / replicas)) : std::nullopt;
    const double room = std::min(replica.kv_tokens() / request_tokens(demand), question.gpus ? 1 : users.value_or(1));
    const double busy = std::min<double>(replicas, question.concurrency.value_or(replicas));
    const double speed = busy * replica.steady(demand.input_tokens, demand.output_tokens, users).output_tokens_per_s;
    const std::pair score{room, question.gpus ? speed : 0};
    if (score <= best_score) continue;
    best = {replicas, tp, pp};
    best_score = score;
  }
  return best;
}

Finding latency_targets(const ServiceDemand& demand, bool met) {
  Finding finding{.code = met ? code::estimate::kTargetsMet : code::estimate::kTargetsMissed,
                  .severity = Severity::kNote,
                  .arguments{{"ttft_ms", demand.max_ttft / kMillisecond}, {"tpot_ms", demand.max_tpot / kMillisecond}}};
  if (!demand.requests.empty()) finding.arguments["percentile"] = 95.0;
  return finding;
}

InferenceEstimate estimate_one(const InferenceCase& asked, const Fields& fields, const Collectives& collectives,
                               const Catalog& catalog) {
  InferenceCase question = asked;
  ServiceDemand& demand = question.demand;
  const Gpu& gpu = *question.hardware.gpu;
  const auto sized = question.has_targets
                         ? size_service(demand, gpu, question.gpus.value_or(kMostServingGpus), collectives, catalog)
                         : std::nullopt;
  const Deployment deployment = sized ? *sized : choose_deployment(question, collectives, catalog);
  const Replica replica(demand.model, gpu, deployment.tp, deployment.pp, collectives, catalog.rules, catalog.constants);
  const auto level =
      question.has_targets ? std::optional(service_level(demand, replica, deployment.replicas)) : std::nullopt;
  if (level) {
    // Little's law gives the number of requests in progress, for the breakdown.
    const auto count = static_cast<double>(demand.requests.size());
    if (count > 0) demand.output_tokens = level->output_tokens_per_s * demand.requests.back().arrival.value() / count;
    demand.input_tokens = demand.output_tokens * level->input_tokens_per_s / level->output_tokens_per_s;
    question.concurrency = level->output_tokens_per_s * (level->tpot + level->ttft / demand.output_tokens).value();
  }
  const double busy =
      std::min<double>(deployment.replicas, std::max(1.0, question.concurrency.value_or(deployment.replicas)));
  const SteadyLoad load =
      replica.steady(demand.input_tokens, demand.output_tokens,
                     question.concurrency ? std::optional(std::max(1.0, *question.concurrency / busy)) : std::nullopt);
  const IterationTime& time = load.iteration;
  InferenceEstimate estimate{begin_estimate(demand.model.shape, gpu, deployment.gpus(),
                                            {{"compute", time.compute / kMillisecond},
                                             {"memory", time.memory / kMillisecond},
                                             {link_name(gpu), time.nvlink / kMillisecond},
                                             {"overhead", time.overhead / kMillisecond}},
                                            {{"weights", replica.weights() / kGibibyte},
                                             {"KV cache", load.cache / kGibibyte},
                                             {"buffers", kRuntimeMemory / kGibibyte}}),
                             deployment.replicas,
                             deployment.tp,
                             deployment.pp,
                             level ? level->output_tokens_per_s : busy * load.output_tokens_per_s,
                             (level ? level->tpot : time.total()) / kMillisecond,
                             (level ? level->ttft : load.ttft) / kMillisecond,
                             load.batch};
  estimate.fits = replica.kv_tokens() >= request_tokens(demand);
  std::vector<Finding>& findings = estimate.findings = case_caveats(asked, fields);
  if (!estimate.fits && estimate.peak_gib <= estimate.vram_gib)
    findings.push_back({code::estimate::kEngineMemoryLimit, Severity::kNote});
  if (level) {
    estimate.meets_targets = sized.has_value();
    findings.push_back(latency_targets(demand, sized.has_value()));
  }
  if (estimate.fits && !level && question.concurrency.value_or(0) > busy * load.batch + 0.5)
    findings.push_back({.code = code::estimate::kKvCacheFull, .arguments{{"requests", busy * load.batch}}});
  findings.push_back(held_out_error(catalog.constants.inference_error));
  return estimate;
}

int gpus_in_network(const TrainingCase& question) { return question.job.gpus; }

int gpus_in_network(const InferenceCase& question) {
  if (question.tp || question.pp) return question.tp.value_or(1) * question.pp.value_or(1);
  return std::min(question.gpus.value_or(kMostServingGpus), kMostReplicaNodes * question.hardware.gpus_per_node);
}

template <typename Result, typename Read>
std::vector<Result> estimate_all(const std::vector<Fields>& cases, Read read, const Catalog& catalog,
                                 Simulator& simulator) {
  std::vector<std::pair<decltype(read(cases.front(), catalog)), std::size_t>> questions;
  Platform platform;
  auto& networks = platform.networks;
  for (const Fields& fields : cases) {
    auto question = read(fields, catalog);
    const Network network = question.hardware.network(gpus_in_network(question), catalog, catalog.constants);
    const auto index = static_cast<std::size_t>(std::ranges::find(networks, network) - networks.begin());
    if (index == networks.size()) networks.push_back(network);
    questions.emplace_back(std::move(question), index);
  }
  const auto work = [&](Engine& engine, const Progress&) {
    std::string texts;
    for (std::size_t index = 0; index < cases.size(); ++index) {
      const auto& [question, network] = questions[index];
      texts += to_json_text(estimate_one(question, cases[index], {engine, network}, catalog)) + '\0';
    }
    return texts;
  };
  const std::string texts = simulator.run_one({platform, work});
  std::vector<Result> results;
  for (const std::string_view text : split(texts, '\0')) {
    if (!text.empty()) results.push_back(from_json_text<Result>(text));
  }
  return results;
}

}  // namespace

std::vector<TrainingEstimate> predict_training(const std::vector<Fields>& cases, const Catalog& catalog,
                                               Simulator& simulator) {
  return estimate_all<TrainingEstimate>(cases, parse_training_case, catalog, simulator);
}

std::vector<InferenceEstimate> predict_inference(const std::vector<Fields>& cases, const Catalog& catalog,
                                                 Simulator& simulator) {
  return estimate_all<InferenceEstimate>(cases, parse_inference_case, catalog, simulator);
}

}  // namespace rackcast
