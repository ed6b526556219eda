#include "simcore/reports/findings/window_phrases.hpp"

#include <algorithm>
#include <array>

namespace rackcast {
namespace {

// A test reads the messages in the source files, and fails for one that would still show a key or a flag.
constexpr auto kWindowPhrases = std::to_array<WindowPhrase>({
    // Commands.
    {"Run optimize to search", "Use \"Find a design\" to search"},
    {"Add a workload, or run compare or optimize.", "Add jobs, or go on to the decision."},
    {" Run compare instead.", ""},
    {", which rackcast refit lists", ""},
    {"rackcast refit, on the tables in resources/measurements", "a fit to published measurements"},
    {" or with rackcast rightsize PLAN, and accept it there or with --accept-classes", ", and accept it there"},
    {", or run: rackcast catalog refresh PLAN", "."},
    {"`rackcast estimate`", "\"Will it fit?\""},
    {"the script that \"rackcast collect\" prints", "the script that the start page saves"},
    {"the form from \"export --document response\"", "the response form, which the Documents step writes"},
    {"with: rackcast calibrate FILE... --out PROFILE.json", "on the Calibration page."},
    {"Give --nodes N or --slurm DIR (\"existing\", \"today\" or scheduler.slurm in a plan).",
     "Describe today's hardware, or name a Slurm folder."},
    {"Name the bidders' responses with --quote, or in the plan's tender.quotes.", "Add the bidders' responses."},
    {"The fabric that --fabric names", "The chosen fabric"},
    {" Leave out --currency.", ""},
    {" Leave out --provider and --region.", ""},
    {"Choose regions with --region, or remove", "Remove"},
    {"Give --provider with one of", "Name one of"},
    {", or with a new name.", ", or a new provider."},
    {"--executor slurm", "Running on Slurm"},
    {"Run this on a login node, or leave the flag out.", "Run this on a login node, or on this machine."},
    {"Without --model, give layers, hidden, heads, ffn and vocab", "A custom shape needs it"},
    {"tp x pp x cp", "the product of the tensor, pipeline and context degrees"},
    {"tp x pp,", "the product of the tensor and pipeline degrees,"},
    {"ep x pp", "the product of the expert and pipeline degrees"},
    {"tp x attention_dp", "the product of the tensor and attention degrees"},
    {"the dense layers as ffn, and that of one expert as expert_ffn",
     R"(the dense layers as "MLP size", and that of one expert as "Expert size")"},
    {"Give kv_lora_rank too", "Give \"Latent KV rank\" too"},

    // Keys in double quotes, which would pass for a user's text.
    {" (\"map\" in a plan)", ""},
    {" (\"date_order\" in a plan)", ""},
    {" (\"decimal_mark\" in a plan)", ""},
    {"Add at least one to \"candidates\".", "Add at least one."},
    {R"("workload" is missing. Give the jobs to run, or the models to serve as "services".)",
     "there is nothing to run. Give the jobs to run, or the models to serve."},
    {"Remove this key, or \"model\"", "Clear this field, or the model"},
    {"describes a \"model\"", "describes a model"},
    {"Add \"existing\", or", "Describe today's hardware, or"},
    {"\"vat_reclaimed\" sets", "vat_reclaimed sets"},
    {"its term as \"lease_years\"", "its term as lease_years"},
    {"sales tax as \"tax_rate\"", "sales tax as tax_rate"},
    {"Add \"gpu\", or", "Choose a GPU, or"},
    {R"(both "budget" and "budgets")", "both `budget` and `budgets`"},
    {"\"slurm\" folder sets", "Slurm folder sets"},
    {R"(Remove "api" or "self_hosted")", "Clear `api` or self_hosted"},
    {"\"requests\" say this", "recorded requests say this"},
    {"no \"requests\" to scale", "no recorded requests to scale"},
    {R"(needs "draft_tokens". Add that key)", "needs draft_tokens. Set that"},
    {"your own, add \"based_on\"", "your own, set based_on"},

    // The words of JSON.
    {"neither gpu nor cpus. Name its gpu, or give cpus and memory_gb",
     "neither a GPU nor cores. Name its GPU, or give cores and memory"},
    {"a class rule with min_gpus", "a class rule that takes only larger jobs"},
    {R"(, as in {"gpus": "nodes"})", ", such as the nodes"},
    {"either mig or", "either `mig` or"},
    {"Remove either this key", "Clear either this field"},
    {"Remove this key", "Clear this field"},
    {"remove this key", "clear this field"},
});

constexpr auto kFlagFields = std::to_array<FlagField>({
    {"--map", "workload.map", {}, true},
    {"--date-order", "workload.date_order", {}, true},
    {"--decimal-mark", "workload.decimal_mark", {}, true},
    {"--columns", "workload.columns"},
    {"--time-zone", "workload.time_zone"},
    {"--monitoring", "workload.monitoring"},
    {"--class", "workload.class"},
    {"--slurm", "scheduler.slurm"},
    {"--budget", "budget"},
    {"--budgets", "budgets"},
    {"--gpus-per-node", "today.gpus_per_node"},
    {"--cpus-per-node", "today.cpus_per_node"},
    {"--gpu", {}, "GPU"},
    {"--nodes", {}, "Nodes"},
    {"--fabric", {}, "Fabric"},
    {"--nics-per-node", {}, "NICs per node"},
    {"--tier", {}, "Storage tier"},
    {"--candidate", {}, "Candidate"},
    {"--work-dir", {}, "Work folder"},
    {"--sbatch", {}, "Options for sbatch"},
    {"--set", {}, "What to vary"},
    {"--draws", {}, "Monte Carlo samples"},
    {"--tp", {}, "Tensor parallel"},
    {"--pp", {}, "Pipeline stages"},
    {"--ep", {}, "Expert parallel"},
    {"--cp", {}, "Context parallel"},
    {"--vp", {}, "Virtual stages"},
    {"--attention-dp", {}, "Data-parallel attention"},
    {"--gpus", {}, "GPUs"},
    {"--hidden", {}, "Hidden size"},
    {"--ffn", {}, "MLP size"},
    {"--vocab", {}, "Vocabulary size"},
    {"--rope-dim", {}, "RoPE size of a latent key"},
});

}  // namespace

std::span<const WindowPhrase> window_phrases() { return kWindowPhrases; }

const FlagField* field_of_flag(std::string_view flag) {
  const auto* field = std::ranges::find(kFlagFields, flag, &FlagField::flag);
  return field == kFlagFields.end() ? nullptr : field;
}

}  // namespace rackcast
