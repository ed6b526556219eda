#include "simcore/reports/findings/form_terms.hpp"

#include <algorithm>
#include <set>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/plan_fields.hpp"
#include "simcore/planning/results/figures.hpp"
#include "simcore/reports/comparison_text.hpp"
#include "simcore/reports/findings/window_phrases.hpp"
#include "tests/simcore/finding_examples.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

/// Returns whether a word belongs to another program, or names a file, or a row or a column in one.
bool is_foreign(const std::string& word) {
  static const std::set<std::string> words{"--bs",
                                           "--client",
                                           "--dereference",
                                           "--direct",
                                           "--exclusive",
                                           "--json",
                                           "--report_gbits",
                                           "--rw",
                                           "all_reduce_perf",
                                           "avg_over_time",
                                           "hpc_job",
                                           "ib_write_bw",
                                           "lsb.acct",
                                           "server_priv/accounting",
                                           "/api/v1/query_range",
                                           "timestamp_d",
                                           "timestamp_s",
                                           "unit_price",
                                           "price.servers",
                                           "gpu[01-08"};
  return words.contains(word) || std::ranges::any_of(std::array{".conf", ".json", ".csv", ".txt", ".md", ".gz"},
                                                     [&](const char* ending) { return word.ends_with(ending); });
}

/// Lists the words that look like a flag, a command or a key.
std::vector<std::string> jargon_in(std::string text) {
  std::vector<std::string> jargon;
  text.resize(std::min(text.size(), text.find("\n  ")));  // what follows is a command to run on a node
  for (const char* mark : {"rackcast ", "`", " in a plan)", "Run optimize", "un compare"}) {
    if (contains(text, mark)) jargon.emplace_back(mark);
  }
  std::ranges::replace_if(text, [](char c) { return contains("\"(),:;=?'\n", {&c, 1}); }, ' ');
  for (std::string_view word : split(text, ' ')) {
    while (word.ends_with('.')) word.remove_suffix(1);
    if (word.size() < 3 || contains(word, "{") || lowercase(word) != word) continue;
    const bool has_parts = is_letter(word[0]) && word.find_first_of("_.[") != std::string_view::npos;
    if ((word.starts_with("--") || has_parts) && !is_foreign(std::string(word))) jargon.emplace_back(word);
  }
  return jargon;
}

void check_is_plain(const std::string& message) {
  const std::string shown = in_form_terms(message);
  CAPTURE(message, shown);
  CHECK(jargon_in(shown).empty());
  CHECK(in_form_terms(shown) == shown);
}

/// Reads the string literal that starts at `at`, and moves `at` past it.
std::string read_literal(const std::string& source, std::size_t& at) {
  if (source[at - 1] == 'R') {
    const std::size_t start = std::exchange(at, source.find(")\"", at) + 2) + 2;
    return source.substr(start, at - 2 - start);
  }
  std::string text;
  for (++at; source.at(at) != '"'; ++at)
    text += source[at] != '\\' ? source[at] : source[++at] == 'n' ? '\n' : source[at];
  ++at;
  return text;
}

/// Lists the string literals of a source file that read like sentences.
std::vector<std::string> sentences_in(const std::string& source) {
  std::vector<std::string> sentences;
  for (std::size_t at = source.find_first_of("\"/'"); at != std::string::npos; at = source.find_first_of("\"/'", at)) {
    if (source[at] != '"') {
      at = source.compare(at, 2, "//") == 0 ? source.find('\n', at) : at + (source.compare(at, 3, "'\"'") == 0 ? 3 : 1);
      continue;
    }
    std::string text = read_literal(source, at);
    while (source[source.find_first_not_of(" \n", at)] == '"') text += read_literal(source, at = source.find('"', at));
    if (std::ranges::count(text, ' ') >= 3 && lowercase(text) != text) sentences.push_back(text);
  }
  return sentences;
}

std::string refusal_of(const std::string& keys) {
  try {
    (void)parse_plan(R"({"format": "rackcast-plan/1", "workload": {"trace": "a.csv"}, )" + keys + '}', "The plan", {},
                     catalog());
  } catch (const InputError& error) {
    return in_form_terms(error.what(), {.candidates = {"A"}});
  }
  return "accepted";
}

std::string label_at(const char* path) { return steps_of_path(path).at(split(path, '.').size() - 1).field->label; }

}  // namespace

TEST_CASE("the window names the place of a fault as its forms do") {
  CHECK(refusal_of(R"("candidates": [{"name": "A", "nodes": [{"gpu": "L4", "gpus_per_node": 1, "count": 0}]}])") ==
        R"(Candidate "A", node group 1, Nodes: found 0. Write a number of at least 1 here.)");
  CHECK_THAT(refusal_of(R"("site": {"max_it_kw": -1})"),
             Contains("Site, " + label_at("site.max_it_kw") + ": found -1"));
  CHECK_THAT(refusal_of(R"("targets": [{"wait_hours": 1}, {}])"),
             Contains("Wait target 2: \"" + label_at("targets.wait_hours") + "\" is missing."));
  CHECK(jargon_in(refusal_of(R"("budget": 1, "budgets": [{"year": 1, "amount": 1}])")).empty());
  CHECK(jargon_in(refusal_of(R"("finance": {"lease_rate": 0.1})")).empty());
}

TEST_CASE("keys and flags in a sentence become the labels of their fields") {
  CHECK(in_form_terms("If you know the size, set cloud.storage_tb.") ==
        "If you know the size, set \"" + label_at("cloud.storage_tb") + "\".");
  CHECK(in_form_terms("Or set workload.gpu_jobs_only.") == "Or tick \"" + label_at("workload.gpu_jobs_only") + "\".");
  CHECK(in_form_terms("Allowing slow GPUs (cloud.any_gpu) saves.") == "Allowing slow GPUs saves.");
  CHECK(in_form_terms("If that is wrong, give --gpu.") == "If that is wrong, set \"GPU\".");
  CHECK(in_form_terms("Give its unit, as in --map submit=COLUMN:ms or :us (\"map\" in a plan). Then try again.") ==
        "Give its unit under \"" + label_at("workload.map") + "\". Then try again.");
  CHECK(in_form_terms("--seq-len: it is too long.") == label_at("workload.classes.seq_len") + ": it is too long.");
}

TEST_CASE("rewording leaves a user's text, file names, other programs' flags and JSON files alone") {
  for (const char* message :
       {R"(No job has the account "max_gpus" or "--gpu cloud.storage_tb".)", "gpu_hours", "cloud.storage_tb: 8 GPUs",
        "/data/cloud.gpus/max_gpus: this file is empty.", "workload.trace: line 3: it is cut short.",
        "Open max_gpus.csv or site.json.", "plan.json: candidates[0].nodes[0].count: remove fill_year.",
        "Run fio with --bs=1M, and set bf_window.", "unknown column \"gpu\". Did you mean gpu_type?",
        "Run:\n  nvidia-smi --gpu --nodes", "", "\"", "`", "--", "candidates[", "nodes[-1]: x"})
    CHECK(in_form_terms(message, {.candidates = {"cloud.storage_tb"}}) == message);
}

TEST_CASE("no finding, help text or explanation shows a key or a flag in the window") {
  for (const FindingExample& example : finding_examples())
    check_is_plain(describe_comparison_finding({.code = example.code, .arguments = example.arguments}));
  for (std::vector tables{&plan_fields()}; !tables.empty();) {
    const StructTable& table = *tables.back();
    tables.pop_back();
    for (const Field& field : table.fields) {
      if (field.key == "timers") continue;  // they go by Slurm's own names
      check_is_plain(field.help);
      for (const FieldChoice& choice : field.fixed_choices) check_is_plain(choice.help);
      if (field.table) tables.push_back(field.table.get());
    }
  }
  for (const ResultFigure& figure : result_figures()) {
    if (figure.method != nullptr) check_is_plain(std::string(figure.help) + ' ' + figure.method->description);
  }
}

TEST_CASE("no sentence in the readers, the models or the reports shows a key or a flag in the window") {
  std::string all;
  for (const char* folder : {"workloads/readers", "workloads/monitoring", "hardware_db/cluster", "simcore/calibration",
                             "simcore/planning", "simcore/procurement", "simcore/reports", "simcore/documents"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sample("../..") / folder)) {
      // These hold what the window shows in place of a key, or write the references of the JSON formats.
      const std::set<std::filesystem::path> skipped{"window_phrases.cpp", "figure_reference.cpp", "simgrid_xml.cpp"};
      if (entry.path().extension() != ".cpp" || skipped.contains(entry.path().filename())) continue;
      CAPTURE(entry.path());
      for (const std::string& sentence : sentences_in(read_file(entry.path()))) {
        all += sentence;
        if (!jargon_in(sentence).empty()) check_is_plain(sentence);
      }
    }
  }
  CHECK_THAT(all, Contains("--time-zone") && Contains("cloud.storage_tb"));
}

}  // namespace rackcast::test
