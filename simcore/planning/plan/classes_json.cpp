#include "simcore/planning/plan/classes_json.hpp"

#include <algorithm>

#include "simcore/planning/plan/json_writer.hpp"

namespace rackcast {

std::vector<ClassSpec> read_classes(const JsonField& workload) {
  std::vector<std::string_view> keys{"id", "based_on", "divisible"};
  for (const ClassTerm& term : class_terms()) keys.emplace_back(term.key);
  JobClasses classes = JobClasses::built_in();
  std::vector<ClassSpec> specs;
  for (const JsonField& entry : workload.list("classes")) {
    entry.allow(keys);
    ClassSpec spec{entry.at("id").text()};
    if (std::ranges::count(specs, spec.id, &ClassSpec::id) > 0) entry.fail("this class stands twice. Keep one.");
    if (const auto base = entry.find("based_on"))
      spec.based_on = base->one_of("job class", JobClasses::built_in().ids());
    if (const auto divisible = entry.find("divisible")) spec.divisible = divisible->flag();
    for (const ClassTerm& term : class_terms()) {
      if (const auto value = entry.find(term.key)) spec.values[term.key] = value->number(term.least, term.most);
    }
    try {
      classes.apply(spec);
    } catch (const InputError& error) {
      entry.fail(error.what());
    }
    specs.push_back(std::move(spec));
  }
  return specs;
}

std::vector<ClassRule> read_class_rules(const JsonField& workload, const JobClasses& classes) {
  std::vector<ClassRule> rules;
  for (const JsonField& entry : workload.list("class_rules")) {
    entry.allow({"class", "partition", "account", "user", "name", "min_gpus", "max_gpus"});
    ClassRule& rule = rules.emplace_back(ClassRule{entry.at("class").one_of("job class", classes.ids())});
    entry.read("partition", rule.partition);
    entry.read("account", rule.account);
    entry.read("user", rule.user);
    entry.read("name", rule.name);
    entry.read("min_gpus", rule.min_gpus, 0, 1e6);
    entry.read("max_gpus", rule.max_gpus, rule.min_gpus.value_or(0), 1e6);
  }
  return rules;
}

nlohmann::ordered_json write_class(const ClassSpec& spec) {
  JsonWriter out;
  out.put("id", spec.id).put("based_on", spec.based_on);
  for (const ClassTerm& term : class_terms()) {
    if (const auto value = spec.values.find(term.key); value != spec.values.end()) out.put(term.key, value->second);
  }
  return out.put("divisible", spec.divisible).done();
}

nlohmann::ordered_json write_class_rule(const ClassRule& rule) {
  return JsonWriter()
      .put("class", rule.job_class)
      .put("partition", rule.partition)
      .put("account", rule.account)
      .put("user", rule.user)
      .put("name", rule.name)
      .put("min_gpus", rule.min_gpus)
      .put("max_gpus", rule.max_gpus)
      .done();
}

}  // namespace rackcast
