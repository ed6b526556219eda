#include "simcore/estimating/estimator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hardware_db/support/text.hpp"
#include "simcore/compat/estimate.hpp"
#include "simcore/json_text.hpp"
#include "simcore/performance/gpu_rates.hpp"
#include "simcore/performance/service_spec.hpp"
#include "workloads/trace_export.hpp"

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

std::string fit_sentence(const Estimate& e) {
  return fmt::format("{} ({:.3g} billion parameters) {} on {} x {}: it needs {} GiB of each GPU's {}.", e.model,
                     e.parameters / 1e9, e.fits ? "fits" : "does not fit", e.gpus, e.gpu, grouped(e.peak_gib, 1),
                     grouped(e.vram_gib));
}

std::string bottleneck_sentence(const Estimate& e) {
  double total = 0;
  for (const Part& part : e.time_ms) total += part.amount;
  return fmt::format("The bottleneck is {}, with {} of the time.", e.bottleneck,
                     percent(std::ranges::max(e.time_ms, {}, &Part::amount).amount / total));
}

std::string error_note(const Errors& held_out) {
  return fmt::format(
      "On published runs from sources left out of the fit, half of the speeds were within {}, and nine in ten within "
      "{}.",
      percent(held_out.median), percent(held_out.p90));
}

const char* link_name(const Gpu& gpu) { return gpu.is_card ? "pcie" : "nvlink"; }

TrainingEstimate estimate_one(const TrainingCase& question, const Collectives& collectives, const Catalog& catalog) {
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

  estimate.summary = {fit_sentence(estimate)};
  if (const auto enough = estimate.fits ? std::nullopt : fewest_gpus(question))
    estimate.summary.push_back(fmt::format("{} of them would hold it.", *enough));
  estimate.summary.push_back(fmt::format("It {} at {} tokens/s, so a billion tokens take {}.",
                                         estimate.fits ? "trains" : "would train", grouped(estimate.tokens_per_s),
                                         in_words(Seconds(1e9 / estimate.tokens_per_s))));
  estimate.summary.push_back(bottleneck_sentence(estimate));
  estimate.notes = notes;
  estimate.notes.push_back(error_note(catalog.constants.training_error));
  if (estimate.fits && estimate.peak_gib > kComfortableVram * estimate.vram_gib)
    estimate.notes.emplace_back(
        "The fit is tight. Real peaks differ by more than is left, so try it before you rely on it.");
  if (job.gpus > hardware.gpus_per_node && estimate.bottleneck == "fabric")
    estimate.notes.emplace_back(
        "No job measured on both InfiniBand and 100GbE was available to check the fabric's part against.");
  return estimate;
}

double request_tokens(const ServiceDemand& demand) { return demand.input_tokens + demand.output_tokens; }

/// The user's own split; or the fastest on the GPUs given; or else the smallest that holds the load.
Deployment choose_deployment(const InferenceCase& question, const Collectives& collectives, const Catalog& catalog) {
  const ServiceDemand& demand = question.demand;
  auto shapes = replica_shapes(demand.model.shape, collectives.network());
  if (question.tp || question.pp) shapes = {{question.tp.value_or(1), question.pp.value_or(1)}};
  Deployment best;
  std::pair<double, double> best_merit{-1e300, 0};
  for (const auto& [tp, pp] : shapes) {
    if (question.gpus.value_or(tp * pp) % (tp * pp) != 0) continue;
    const int replicas = question.gpus.value_or(tp * pp) / (tp * pp);
    const Replica replica(demand.model, *question.hardware.gpu, tp, pp, collectives, catalog.rules, catalog.constants);
    const auto users =
        question.concurrency ? std::optional(std::max(1.0, *question.concurrency / replicas)) : std::nullopt;
    const double room = std::min(replica.kv_tokens() / request_tokens(demand), question.gpus ? 1 : users.value_or(1));
    const double busy = std::min<double>(replicas, question.concurrency.value_or(replicas));
    const double speed = busy * replica.steady(demand.input_tokens, demand.output_tokens, users).output_tokens_per_s;
    const std::pair merit{room, question.gpus ? speed : 0};
    if (merit <= best_merit) continue;
    best = {replicas, tp, pp};
    best_merit = merit;
  }
  return best;
}

InferenceEstimate estimate_one(const InferenceCase& asked, const Collectives& collectives, const Catalog& catalog) {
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
    // Little's law gives the requests under way, for the breakdown.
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
  estimate.summary = {fit_sentence(estimate)};
  if (!estimate.fits && estimate.peak_gib <= estimate.vram_gib)
    estimate.summary.emplace_back("An engine can fill only nine tenths of that.");
  if (level) {
    estimate.meets_targets = sized.has_value();
    estimate.summary.push_back(
        fmt::format("{} the targets of {} ms to the first token and {} ms for each further one, {}.",
                    sized ? "These are the fewest GPUs that meet" : "No arrangement of these GPUs meets",
                    grouped(demand.max_ttft / kMillisecond), demand.max_tpot / kMillisecond,
                    demand.requests.empty() ? "in the mean" : "for 95% of requests"));
  }
  estimate.summary.push_back(
      fmt::format("It {} {} output tokens/s, with {} ms to the first token and {} ms for each further one.",
                  estimate.fits ? "gives" : "would give", grouped(estimate.output_tokens_per_s),
                  grouped(estimate.ttft_ms), grouped(estimate.tpot_ms, 1)));
  estimate.summary.push_back(bottleneck_sentence(estimate));
  estimate.notes = question.notes;
  if (estimate.fits && !level && question.concurrency.value_or(0) > busy * load.batch + 0.5)
    estimate.notes.push_back(
        fmt::format("The KV cache holds only {} requests at once, so the others queue.", grouped(busy * load.batch)));
  estimate.notes.push_back(error_note(catalog.constants.inference_error));
  return estimate;
}

int gpus_to_wire(const TrainingCase& question) { return question.job.gpus; }

int gpus_to_wire(const InferenceCase& question) {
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
    const Network network = question.hardware.network(gpus_to_wire(question), catalog, catalog.constants);
    const auto index = static_cast<std::size_t>(std::ranges::find(networks, network) - networks.begin());
    if (index == networks.size()) networks.push_back(network);
    questions.emplace_back(std::move(question), index);
  }
  const auto work = [&](Engine& engine, const Progress&) {
    std::string texts;
    for (const auto& [question, network] : questions)
      texts += to_json_text(estimate_one(question, {engine, network}, catalog)) + '\0';
    return texts;
  };
  const std::string texts = simulator.run_one({platform, work});
  std::vector<Result> results;
  for (const std::string_view text : split(texts, '\0')) {
    if (!text.empty()) results.push_back(from_json_text<Result>(text));
  }
  return results;
}

using Cells = std::vector<std::pair<std::string, std::string>>;

Cells cells_of(const Estimate& e, Cells more) {
  more.insert(more.begin(), {{"fits", e.fits ? "yes" : "no"}, {"peak_gib", fmt::format("{:.2f}", e.peak_gib)}});
  more.insert(more.end(), {{"bottleneck", e.bottleneck}, {"gpus", std::to_string(e.gpus)}});
  return more;
}

std::string figure(double value) { return fmt::format("{:.{}f}", value, value < 100 ? 4 : 1); }

Cells cells_of(const TrainingEstimate& e) {
  const LayoutFigures& l = e.layouts.front();
  return cells_of(e, {{"tokens_per_s", figure(e.tokens_per_s)},
                      {"tp", std::to_string(l.tp)},
                      {"pp", std::to_string(l.pp)},
                      {"cp", std::to_string(l.cp)},
                      {"vp", std::to_string(l.vp)},
                      {"sharding", l.sharding},
                      {"checkpointing", l.checkpointing},
                      {"micro_batch", std::to_string(l.micro_batch)},
                      {"global_batch", std::to_string(e.global_batch)}});
}

Cells cells_of(const InferenceEstimate& e) {
  return cells_of(e, {{"output_tokens_per_s", figure(e.output_tokens_per_s)},
                      {"tpot_ms", figure(e.tpot_ms)},
                      {"ttft_ms", figure(e.ttft_ms)},
                      {"tp", std::to_string(e.tp)},
                      {"pp", std::to_string(e.pp)}});
}

/// A column that the table has already is filled in where it stands, so that the output can be estimated again.
template <typename Result>
std::string table_with(FieldTable table, const std::vector<Result>& estimates) {
  for (std::size_t row = 0; row < estimates.size(); ++row) {
    for (const auto& [name, value] : cells_of(estimates[row])) {
      const auto column =
          static_cast<std::size_t>(std::ranges::find(table.header, name, field_name) - table.header.begin());
      if (column == table.header.size()) table.header.push_back(name);
      table.cells[row].resize(table.header.size());
      table.cells[row][column] = value;
    }
  }
  table.cells.insert(table.cells.begin(), table.header);
  std::string text;
  for (const auto& row : table.cells) {
    for (const std::string& cell : row) text += csv_cell(cell) + (&cell == &row.back() ? '\n' : ',');
  }
  return text;
}

}  // namespace

std::vector<TrainingEstimate> estimate_training(const std::vector<Fields>& cases, const Catalog& catalog,
                                                Simulator& simulator) {
  return estimate_all<TrainingEstimate>(cases, read_training_case, catalog, simulator);
}

std::vector<InferenceEstimate> estimate_inference(const std::vector<Fields>& cases, const Catalog& catalog,
                                                  Simulator& simulator) {
  return estimate_all<InferenceEstimate>(cases, read_inference_case, catalog, simulator);
}

// A column that is no field may be a misspelt one, whose default would then pass unnoticed.
CasesReport report_on(Subject subject, const FieldTable& table) {
  const std::vector<CaseField> fields = case_fields(subject);
  std::vector<std::string> unused;
  for (const std::string& heading : table.header) {
    const std::string name = field_name(heading);
    const bool passes_through =
        name.empty() || name.starts_with("measured_") ||
        contains(" source assumed fits peak_gib bottleneck tokens_per_s output_tokens_per_s tpot_ms ttft_ms ",
                 ' ' + name + ' ');
    if (!passes_through && std::ranges::count(fields, name, &CaseField::name) == 0)
      unused.push_back(in_quotes(heading));
  }
  if (unused.empty()) return {table.rows.size()};
  return {table.rows.size(), {fmt::format("These columns play no part: {}.", listed(unused, "and"))}};
}

std::string estimate_table(Subject subject, const FieldTable& table, const Catalog& catalog, Simulator& simulator) {
  return subject == Subject::kTraining ? table_with(table, estimate_training(table.rows, catalog, simulator))
                                       : table_with(table, estimate_inference(table.rows, catalog, simulator));
}

}  // namespace rackcast
