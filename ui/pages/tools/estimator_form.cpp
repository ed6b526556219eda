#include "ui/pages/tools/estimator_form.hpp"

#include <fmt/core.h>

#include <QFileDialog>

#include "hardware_db/support/text.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Returns a drop-down list whose last item opens a file dialog. The chosen file then becomes an item itself.
QWidget* file_box(PlanForm& form, const std::string& value, const Choices& fixed, const QString& unset,
                  const QString& browse_label, const PlanForm::SetText& set) {
  static const std::string browse = "\n";
  Choices choices = including(fixed, value);
  choices.emplace_back(browse, browse_label);
  const auto choose = [=](Plan& plan, const std::string& id) {
    const std::string chosen = id == browse ? QFileDialog::getOpenFileName(nullptr, browse_label).toStdString() : id;
    if (id != browse || !chosen.empty()) set(plan, chosen);
  };
  return form.choice_box(value, choices, unset, choose, true);
}

class CaseForm {
 public:
  CaseForm(PlanForm& form, Fields::Values& values) : form_(form), values_(values) {}

  void add_model() {
    const std::vector<std::pair<const char*, QString>> sizes{
        {"layers", QObject::tr("Layers")},         {"hidden", QObject::tr("Hidden size")},
        {"heads", QObject::tr("Attention heads")}, {"kv_heads", QObject::tr("Key and value heads")},
        {"head_dim", QObject::tr("Head size")},    {"ffn", QObject::tr("MLP size")},
        {"vocab", QObject::tr("Vocabulary size")}};
    const std::vector<std::pair<const char*, QString>> optional_sizes{
        {"experts", QObject::tr("Routed experts")},
        {"experts_per_token", QObject::tr("Experts per token")},
        {"expert_ffn", QObject::tr("Expert size")},
        {"shared_ffn", QObject::tr("Shared experts' size")},
        {"dense_layers", QObject::tr("Layers without experts")},
        {"kv_lora_rank", QObject::tr("Latent KV rank")},
        {"q_lora_rank", QObject::tr("Latent query rank")},
        {"rope_dim", QObject::tr("RoPE size of a latent key")},
        {"sliding_window", QObject::tr("Sliding window")},
        {"sliding_layers", QObject::tr("Sliding-window layers")}};
    form_.row(
        QObject::tr("Model"),
        model_box(form_, values_["model"], QObject::tr("Custom shape"),
                  [&values = values_, sizes, optional_sizes](Plan&, const std::string& model) {
                    values["model"] = model;
                    values.erase("gated_mlp");
                    // A model that is published in fewer bits is served in those, until the user chooses again.
                    if (const ModelShape* known = built_in_models().find(model);
                        known != nullptr && !known->shipped_precision.empty())
                      values.erase("precision");
                    for (const auto& [name, label] : sizes) values.erase(name);
                    for (const auto& [name, label] : optional_sizes) values.erase(name);
                    if (model.empty())
                      values.merge(Fields::Values{
                          {"layers", "32"}, {"hidden", "4096"}, {"heads", "32"}, {"ffn", "11008"}, {"vocab", "32000"}});
                  }));
    if (!values_["model"].empty()) return;
    for (const auto& [name, label] : sizes) number(label, name, 1e7, QObject::tr("derived"));
    choice(QObject::tr("MLP"), "gated_mlp", {{"no", QObject::tr("Plain")}}, QObject::tr("Gated"));
    for (const auto& [name, label] : optional_sizes) number(label, name, 1e7, QObject::tr("none"));
  }

  void add_hardware() {
    const Catalog& catalog = form_.catalog();
    form_.section(QObject::tr("Hardware"));
    choice(QObject::tr("GPU"), "gpu", plain_choices(catalog.gpus.ids()), {});
    number(QObject::tr("GPUs"), "gpus", 131'072, QObject::tr("fewest that are enough"));
    number(QObject::tr("GPUs per node"), "gpus_per_node", 576, "8");
    choice(QObject::tr("Fabric"), "fabric", named_choices(catalog.fabrics), QObject::tr("Default (InfiniBand NDR)"));
    number(QObject::tr("NICs per node"), "nics_per_node", 576, QObject::tr("default for the fabric"));
    number(QObject::tr("Oversubscription"), "oversubscription", 16, QObject::tr("none"), false);
  }

  void add_training() {
    choice(QObject::tr("Method"), "method", {{"lora", "LoRA"}, {"qlora", QObject::tr("QLoRA (4-bit weights)")}},
           QObject::tr("Full training"));
    number(QObject::tr("LoRA rank"), "lora_rank", 4096, "16");
    choice(QObject::tr("Adapters on routed experts"), "lora_experts", {{"no", QObject::tr("No")}}, QObject::tr("Yes"));
    choice(QObject::tr("Precision"), "precision", {{"fp8", "FP8"}}, "BF16");
    choice(QObject::tr("Optimiser state"), "optimizer", {{"bf16", "BF16"}, {"8bit", QObject::tr("8-bit")}}, "FP32");
    number(QObject::tr("Sequence length"), "seq_len", 1e7, "4096");
    number(QObject::tr("Global batch (sequences)"), "global_batch", 1e7, QObject::tr("32,768 tokens per GPU"));
    choice(QObject::tr("Software stack"), "stack", {{"tuned", QObject::tr("Tuned, like NeMo")}}, QObject::tr("Stock"));
    add_hardware();
    add_layout();
    number(QObject::tr("Context parallel"), "cp", 1024, QObject::tr("automatic"));
    number(QObject::tr("Virtual stages"), "vp", 1024, QObject::tr("automatic"));
    choice(QObject::tr("Sharding"), "sharding",
           {{"none", QObject::tr("None")}, {"zero1", "ZeRO-1"}, {"zero2", "ZeRO-2"}, {"fsdp", "FSDP"}},
           QObject::tr("Automatic"));
    choice(QObject::tr("Activation checkpointing"), "checkpointing",
           {{"none", QObject::tr("None")}, {"selective", QObject::tr("Selective")}, {"full", QObject::tr("Full")}},
           QObject::tr("Automatic"));
    number(QObject::tr("Micro-batch"), "micro_batch", 1e7, QObject::tr("automatic"));
  }

  void add_inference() {
    choice(QObject::tr("Precision"), "precision", serving_precisions(), QObject::tr("As published"));
    choice(QObject::tr("Engine"), "engine", serving_engines(), {});
    form_.row(QObject::tr("Load"),
              requests_box(form_, values_["requests"], [&values = values_](Plan&, const std::string& file) {
                values["requests"] = file;
                for (const char* name : {"concurrency", "pause_s", "input_tokens", "output_tokens", "request_factor"})
                  values.erase(name);
              }));
    if (values_["requests"].empty()) {
      number(QObject::tr("Concurrent users"), "concurrency", 1e7, QObject::tr("full load"));
      number(QObject::tr("Input tokens per request"), "input_tokens", 1e7, "1024");
      number(QObject::tr("Output tokens per request"), "output_tokens", 1e7, "256");
    } else {
      number(QObject::tr("Request rate factor"), "request_factor", 1000, "1", false, 0.001);
    }
    number(QObject::tr("Prefix cache hit rate"), "prefix_hit_rate", 1, "0", false, 0);
    number(QObject::tr("Speculative draft tokens"), "draft_tokens", 16, QObject::tr("no speculation"));
    number(QObject::tr("Draft acceptance rate"), "draft_acceptance", 1, "0.7", false, 0);
    add_hardware();
    form_.section(QObject::tr("Size a service"),
                  QObject::tr("If you set any of these, Rackcast finds the fewest GPUs that meet the targets."));
    number(QObject::tr("Time to first token (ms)"), "max_ttft_ms", 1e8, "2000", false, 1, "ms");
    number(QObject::tr("Time per output token (ms)"), "max_tpot_ms", 1e6, "50", false, 0.1, "ms");
    if (values_["requests"].empty()) number(QObject::tr("Think time (s)"), "pause_s", 1e5, "0", false, 0, "s");
    add_layout();
    number(QObject::tr("Data-parallel attention"), "attention_dp", 1024, QObject::tr("automatic"));
  }

 private:
  void add_layout() {
    form_.section(QObject::tr("Parallel layout"));
    number(QObject::tr("Tensor parallel"), "tp", 64, QObject::tr("automatic"));
    number(QObject::tr("Pipeline stages"), "pp", 64, QObject::tr("automatic"));
    number(QObject::tr("Expert parallel"), "ep", 1024, QObject::tr("automatic"));
  }

  void number(const QString& label, const char* name, double most, const QString& unset, bool whole = true,
              double least = 1, const char* unit = "") {
    form_.row(label, form_.number_box(
                         to_number(values_[name]), {least, most}, whole, unset,
                         [&values = values_, name](Plan&, std::optional<double> value) {
                           values[name] = value ? fmt::format("{}", *value) : "";
                         },
                         unit));
  }

  void choice(const QString& label, const char* name, const Choices& choices, const QString& unset) {
    form_.row(label, form_.choice_box(values_[name], choices, unset,
                                      [&values = values_, name](Plan&, const std::string& id) { values[name] = id; }));
  }

  PlanForm& form_;
  Fields::Values& values_;
};

}  // namespace

Choices including(Choices choices, const std::string& id) {
  if (!id.empty() && std::ranges::count(choices, id, &Choices::value_type::first) == 0)
    choices.emplace_back(id, qt(id).section('/', -2));
  return choices;
}

Choices serving_precisions() {
  return {{"bf16", "BF16"},
          {"fp8", "FP8"},
          {"fp4", "FP4"},
          {"int8", QObject::tr("8-bit weights")},
          {"int4", QObject::tr("4-bit weights")}};
}

Choices serving_engines() { return {{"vllm", "vLLM"}, {"sglang", "SGLang"}, {"trtllm", "TensorRT-LLM"}}; }

QWidget* model_box(PlanForm& form, const std::string& model, const QString& unset, const PlanForm::SetText& set) {
  return file_box(form, model, named_choices(built_in_models()), unset, QObject::tr("A Hugging Face config.json…"),
                  set);
}

QWidget* requests_box(PlanForm& form, const std::string& file, const PlanForm::SetText& set) {
  return file_box(form, file, {}, QObject::tr("Concurrent users"), QObject::tr("A request trace…"), set);
}

void build_estimator_form(PlanForm& form, Subject subject, Fields::Values& values) {
  CaseForm fields(form, values);
  form.section(QObject::tr("Workload"));
  fields.add_model();
  subject == Subject::kTraining ? fields.add_training() : fields.add_inference();
}

}  // namespace rackcast::ui
