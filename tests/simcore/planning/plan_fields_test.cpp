#include "simcore/planning/plan/plan_fields.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include "simcore/compat/plan_json.hpp"
#include "simcore/scheduling/policy.hpp"
#include "tests/support/helpers.hpp"
#include "tests/tools/generated_files.hpp"

namespace rackcast::test {
namespace {

/// Lists the fields of `plan_fields()` and of every table inside it.
std::vector<const Field*> all_plan_fields() {
  std::vector<const Field*> fields;
  for (std::vector open{&plan_fields()}; !open.empty();) {
    const StructTable* table = open.back();
    open.pop_back();
    for (const Field& field : table->fields) {
      fields.push_back(&field);
      if (field.table) open.push_back(field.table.get());
    }
  }
  return fields;
}

/// Changes single keys of a plan at random, within each key's own range or choices.
class PlanMutator {
 public:
  PlanMutator(unsigned seed, std::filesystem::path folder) : random_(seed), folder_(std::move(folder)) {}

  /// Changes the key at this position in written order. Returns false if the plan has fewer keys.
  bool change(Plan& plan, std::size_t position) {
    std::vector<std::pair<const Field*, FieldScope>> keys;
    const FieldScope root = FieldScope().with(context_).with(plan);
    visit_fields(plan_fields(), root,
                 [&](const Field& field, const FieldScope& scope) { keys.emplace_back(&field, scope); });
    if (position >= keys.size()) return false;
    const auto& [field, scope] = keys[position];
    if (!field->table) {
      field->set_values(scope.innermost(), values(*field, scope));
    } else if (field->shape == FieldShape::kOptional && field->count(scope.innermost()) == 0) {
      field->append(scope.innermost());
    }
    visit_fields(plan_fields(), root, reset_what_is_not_saved);
    return true;
  }

 private:
  static void reset_what_is_not_saved(const Field& list, const FieldScope& scope) {
    for (std::size_t index = 0; list.table && index < list.count(scope.innermost()); ++index) {
      void* object = list.item(scope.innermost(), index);
      for (const Field& field : list.table->fields) {
        if (field.table) continue;
        // An optional key with a default value cannot be saved as unset.
        const bool is_unset = field.shape == FieldShape::kOptional && field.count(object) == 0;
        if (is_unset || !list.table->applies(field, object))
          field.set_values(object, field.values(list.table->defaults.get()));
      }
    }
  }

  FieldValues values(const Field& field, const FieldScope& scope) {
    std::size_t count = below(3);
    if (field.shape == FieldShape::kSingle || field.shape == FieldShape::kOptional)
      count = field.shape == FieldShape::kSingle || below(4) > 0 ? 1 : 0;
    FieldValues all(count);
    for (FieldValue& value : all) {
      value.name = below(2) == 0 ? "gpus" : "user";
      value.number = field.type == FieldType::kFlag ? static_cast<double>(below(2)) : number(field);
      value.text = "naïve \"" + std::to_string(below(1000)) + '"';
      if (field.type == FieldType::kPath) value.text = (folder_ / "a folder" / value.text).string();
      if (const FieldChoices choices = field.choices(scope); !choices.empty())
        value.text = choices[below(choices.size())].id;
    }
    return all;
  }

  /// Returns the upper limit or a multiple of 1/16, so that converting its unit is exact.
  double number(const Field& field) {
    const double step = field.type == FieldType::kInteger ? 1 : 1.0 / 16;
    const double above_least = (std::ceil(field.range.least / step) + static_cast<double>(below(12))) * step;
    return below(8) == 0 ? field.range.most : std::min(above_least, field.range.most);
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::mt19937 random_;
  std::filesystem::path folder_;
  PlanContext context_;
};

}  // namespace

TEST_CASE("the schemas and reference pages are as the tables of fields and figures generate them") {
  for (const auto& [file, text] : generated_files(sample("").parent_path() / "../..")) {
    INFO(file.filename() << " is out of date. Update it with: ./run reference");
    const bool is_current = read_file(file) == text;
    CHECK(is_current);
  }
}

TEST_CASE("every plan key has a label and help, and every number has a range") {
  const std::vector<const Field*> fields = all_plan_fields();
  REQUIRE(fields.size() > 250);
  for (const Field* field : fields) {
    CAPTURE(field->key);
    CHECK_FALSE(field->label.empty());
    CHECK(field->help.ends_with('.'));
    if (field->is_numeric()) CHECK((field->range.least > INT32_MIN && field->range.least < field->range.most));
  }
}

TEST_CASE("a plan with any key changed at random is either refused or read back unchanged") {
  const auto [name, seed] =
      GENERATE(std::pair{"plan-1.json", 1U}, std::pair{"plan-1.json", 2U}, std::pair{"plan-1-generated.json", 3U});
  const Folder scratch;
  const std::filesystem::path folder = std::filesystem::canonical(scratch.path());
  Plan plan = parse_plan(read_file(sample(name)), name, folder, catalog());
  // Laying these over the catalogue would take most of the time of each parse. The saved samples cover their keys.
  plan.catalog.clear();
  plan.prices.reset();
  PlanMutator mutator(seed, folder);
  int accepted = 0;
  int refused = 0;
  for (std::size_t position = 0;; ++position) {
    Plan changed = plan;
    if (!mutator.change(changed, position)) break;
    const std::string text = to_json_text(changed, folder);
    CAPTURE(position, text);
    try {
      const Plan read = parse_plan(text, name, folder, catalog());
      REQUIRE((read == changed));
      plan = read;
      ++accepted;
    } catch (const InputError&) {
      ++refused;  // the change broke a rule that involves several keys
    }
  }
  CHECK(accepted > 3 * refused);
}

TEST_CASE("plans that a release saved are written back byte for byte") {
  const auto folder = reference_data("data/releases/0.2.0");
  if (!folder) return;
  const auto file = *folder / GENERATE("faculty.rackcast.json", "small-firm.rackcast.json");
  CHECK(to_json_text(load_plan(file, catalog()), *folder) == read_file(file));
}

TEST_CASE("omitted names and billing weights get the defaults of their context") {
  const Plan plan = parse_plan(R"({"format": "rackcast-plan/1", "site": {"country": "GB"}, "workload": {"trace": "a"},
      "scheduler": {"billing": {"gpu": 8}, "timers": {"bf_window": 2}}, "services": [{"model": "m/", "users": 2}],
      "candidates": [{"name": "A", "nodes": [{"gpu": "L4", "gpus_per_node": 1, "count": 1}]},
                     {"nodes": [{"gpu": "L4", "gpus_per_node": 1, "count": 1}]}]})",
                               "plan", "/plans", catalog());
  CHECK(plan.site.country == "UK");
  CHECK(plan.scheduler.config.billing == Billing{.cpu = 0, .gpu = 8});
  CHECK(plan.scheduler.config.timers.bf_window == Seconds(120));
  CHECK(plan.services.at(0).name == "m/");
  CHECK(plan.services.at(0).model == "/plans/m/");
  CHECK(plan.candidates.at(1).name == "Candidate 2");
}

TEST_CASE("the released readers and writers of single sections agree with the saved sample") {
  using Json = nlohmann::json;
  const std::filesystem::path folder = sample("plan-1.json").parent_path();
  const std::string text = read_file(sample("plan-1.json"));
  const JsonField root = JsonField::parse(text, "plan");
  const Json saved = Json::parse(text);
  CHECK(Json(write_scheduler(read_scheduler(root.at("scheduler"), folder, catalog()), folder)) == saved["scheduler"]);
  CHECK(Json(write_grant(read_grant(root.at("grant"), folder), folder)) == saved["grant"]);
  CHECK(Json(write_tender(read_tender(root.at("tender"), folder), folder)) == saved["tender"]);
  CHECK(Json(write_search(read_search(root.at("search"), catalog()))) == saved["search"]);
  CHECK(Json(write_uncertainty(read_uncertainty(root.at("uncertainty")))) == saved["uncertainty"]);
  CHECK(Json(write_service(read_services(root, folder).at(1), folder)) == saved["services"][1]);
  const std::vector<ClassSpec> classes = read_classes(root.at("workload"));
  CHECK(Json(write_class(classes.at(1))) == saved["workload"]["classes"][1]);
  CHECK(Json(write_class_rule(read_class_rules(root.at("workload"), JobClasses::with(classes)).at(0))) ==
        saved["workload"]["class_rules"][0]);
  CHECK_THROWS_WITH(read_class_rules(root.at("workload"), JobClasses::built_in()),
                    Contains("unknown job class \"climate\""));
}

TEST_CASE("each registered policy can be named in a plan, and is the kind that it says") {
  CHECK(policy_names() == std::vector<std::string>{"fifo", "easy", "backfill", "builtin"});
  for (const PolicyType& policy : policy_types()) {
    const nlohmann::json plan{
        {"format", kPlanFormat}, {"workload", {{"trace", "a"}}}, {"scheduler", {{"policy", policy.name}}}};
    CHECK(parse_plan(plan.dump(), "plan", {}, catalog()).scheduler.policy == policy.kind);
    CHECK(name_of(policy.kind) == policy.name);
  }
}

}  // namespace rackcast::test
