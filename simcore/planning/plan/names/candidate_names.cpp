#include "simcore/planning/plan/names/candidate_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/names/design_name.hpp"
#include "simcore/planning/plan/names/gpu_mentions.hpp"

namespace rackcast {
namespace names {
namespace {

using Groups = std::vector<NodeGroupSpec>;
using Indices = std::vector<std::size_t>;

struct GroupTotals {
  int gpus = 0, nodes = 0, slots = 0;

  void add(const NodeGroupSpec& group) {
    nodes += group.count;
    if (!group.has_gpus()) return;
    gpus += group.count * group.gpus_per_node;
    slots += group.count * group.gpu_slots.value_or(group.gpus_per_node);
  }
};

GroupTotals totals_of(const Groups& groups, const Indices& members) {
  GroupTotals totals;
  for (const std::size_t index : members) totals.add(groups[index]);
  return totals;
}

/// Lists the sets of groups that a mention could count: all of its model, those of one year, and each on its own.
std::vector<Indices> readings_of(const GpuMention& mention, const Groups& groups) {
  std::vector<Indices> readings{mention.groups};
  for (const std::size_t index : mention.groups) {
    std::erase_if(readings.emplace_back(mention.groups), [&](std::size_t other) {
      return groups[other].buy_year != groups[index].buy_year || groups[other].owned != groups[index].owned;
    });
  }
  for (const std::size_t index : mention.groups) readings.push_back({index});
  return readings;
}

/// Returns the groups that a mention's counts describe, of those that no earlier mention has `taken`.
std::optional<Indices> described_groups(const GpuMention& mention, const Groups& groups,
                                        const std::set<std::size_t>& taken) {
  const auto agrees = [](const std::optional<WrittenCount>& count, int actual) {
    return !count || count->value == actual;
  };
  for (Indices& members : readings_of(mention, groups)) {
    const GroupTotals totals = totals_of(groups, members);
    if (!taken.contains(members.front()) && agrees(mention.gpus, totals.gpus) && agrees(mention.nodes, totals.nodes) &&
        agrees(mention.gpus_per_node, groups[members.front()].gpus_per_node))
      return std::move(members);
  }
  return std::nullopt;
}

/// Returns what became of those groups, with any new groups of the same model. The first decides the model.
Indices groups_after(const Indices& members, const Groups& before, const Groups& after) {
  const std::size_t removed = before.size() - std::min(before.size(), after.size());
  const auto first_change = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  Indices now;
  for (const std::size_t index : members) {
    if (index < first_change || index >= first_change + removed)
      now.push_back(index < first_change ? index : index - removed);
  }
  std::erase_if(now, [&](std::size_t index) { return !after[index].has_gpus(); });
  if (now.empty()) return now;
  for (std::size_t added = before.size(); added < after.size(); ++added) now.push_back(added);
  std::erase_if(now, [&, gpu = after[now.front()].gpu](std::size_t index) { return after[index].gpu != gpu; });
  return now;
}

/// Removes a stretch of a name with the word or sign that joins it to the rest.
void cut_phrase(std::string& name, Span span) {
  const std::string_view front = std::string_view(name).substr(0, span.begin);
  const std::string_view back = std::string_view(name).substr(span.end);
  for (const std::string_view joint : {" and ", " + ", " plus ", " with ", " at ", ", "}) {
    if (!front.ends_with(joint) && !back.starts_with(joint)) continue;
    front.ends_with(joint) ? span.begin -= joint.size() : span.end += joint.size();
    break;
  }
  name.erase(span.begin, span.end - span.begin);
}

void rewrite_count(std::string& name, const std::optional<WrittenCount>& count, int actual) {
  if (!count || count->value == actual) return;
  const std::size_t length = count->span.end - count->span.begin;
  name.replace(count->span.begin, length, count_like(name.substr(count->span.begin, length), actual));
}

void follow_gpus(std::string& name, const Groups& before, const Groups& after) {
  const std::vector<GpuMention> mentions = find_gpu_mentions(name, before);
  std::vector<std::optional<Indices>> described;
  std::set<std::size_t> taken;
  for (const GpuMention& mention : mentions) {
    const auto& members = described.emplace_back(described_groups(mention, before, taken));
    if (members) taken.insert(members->begin(), members->end());
  }
  for (std::size_t index = mentions.size(); index-- > 0;) {  // from the end, so that the earlier places stay valid
    const GpuMention& mention = mentions[index];
    const Indices members = described[index].value_or(mention.groups);
    const Indices now = groups_after(members, before, after);
    if (now.empty()) {
      cut_phrase(name, {mention.begin(), mention.model.end});
      continue;
    }
    const NodeGroupSpec& first = after[now.front()];
    if (const std::size_t length = mention.model.end - mention.model.begin; first.gpu != before[members.front()].gpu) {
      name.replace(mention.model.begin, length,
                   model_like(name.substr(mention.model.begin, length), mention.names_variant, first.gpu));
    }
    if (!described[index]) continue;
    rewrite_count(name, mention.gpus_per_node, first.gpus_per_node);
    rewrite_count(name, mention.gpus, totals_of(after, now).gpus);
    rewrite_count(name, mention.nodes, totals_of(after, now).nodes);
  }
}

/// Replaces a phrase where it stands as whole words, or removes it if there is no new one.
void follow_phrase(std::string& name, const std::string& old, const std::string& now) {
  if (old.empty() || old == now) return;
  const auto is_word = [&](std::size_t at) { return at < name.size() && (is_letter(name[at]) || is_digit(name[at])); };
  const std::string lower = lowercase(name);
  for (std::size_t at = lower.find(lowercase(old)); at != std::string::npos; at = lower.find(lowercase(old), at + 1)) {
    if ((at > 0 && is_word(at - 1)) || is_word(at + old.size())) continue;
    now.empty() ? cut_phrase(name, {at, at + old.size()}) : void(name.replace(at, old.size(), now));
    return;
  }
}

/// Returns what people call a fabric: "InfiniBand" or "100GbE".
std::string spoken_fabric(const std::string& id) {
  const auto [kind, rate] = split_once(id, '-');
  return kind == "ib" ? "InfiniBand" : kind == "roce" || kind == "tcp" ? fmt::format("{}GbE", rate) : id;
}

/// Lists the other phrases that a name could use for the hardware, in an order that is the same for every design.
std::vector<std::string> hardware_phrases(const ClusterSpec& cluster, const std::string& usual_fabric) {
  GroupTotals all;
  std::string cap;
  std::optional<int> later_year;
  for (const NodeGroupSpec& group : cluster.nodes) {
    all.add(group);
    if (group.power_cap_w) cap = fmt::format("{} W", *group.power_cap_w);
    later_year = std::max({later_year, group.buy_year, group.fill_year});
  }
  const std::string fabric = cluster.fabric.value_or(usual_fabric);
  const bool has_storage = !cluster.storage.empty();
  return {counted(static_cast<std::size_t>(std::max(0, all.nodes)), "node"),
          counted(static_cast<std::size_t>(std::max(0, all.gpus)), "GPU"),
          fabric,
          spoken_fabric(fabric),
          has_storage ? cluster.storage.front().tier : "",
          has_storage ? fmt::format("{} TB", cluster.storage.front().tb) : "",
          cap,
          fmt::format("year {}", later_year.value_or(1))};
}

/// Returns the name without the " (2)" that sets it apart from another.
std::string without_copy_number(const std::string& name) {
  const std::size_t open = name.rfind(" (");
  if (open == std::string::npos || !name.ends_with(')')) return name;
  const std::string number = name.substr(open + 2, name.size() - open - 3);
  return number.size() <= 2 && to_number(number) ? name.substr(0, open) : name;
}

}  // namespace
}  // namespace names

std::string name_after_change(const Candidate& before, const Candidate& after, const std::string& usual_fabric) {
  Candidate stem = before;
  stem.name = names::without_copy_number(before.name);
  std::string name = stem.name;
  if (const auto generated = regenerated_name(stem, after)) {
    name = *generated;
  } else {
    names::follow_gpus(name, before.cluster.nodes, after.cluster.nodes);
    const std::vector<std::string> old = names::hardware_phrases(before.cluster, usual_fabric);
    const std::vector<std::string> now = names::hardware_phrases(after.cluster, usual_fabric);
    for (std::size_t index = 0; index < old.size(); ++index) names::follow_phrase(name, old[index], now[index]);
    name = trimmed(name).empty() ? design_name(after) : std::string(trimmed(name));
  }
  return name == stem.name ? before.name : name;
}

void keep_names_true(const Plan& before, Plan& after) {
  const std::string fabric = after.existing ? after.existing->cluster.fabric.value_or(kDefaultFabric) : kDefaultFabric;
  if (before.existing && after.existing && before.existing != after.existing &&
      before.existing->name == after.existing->name && !after.existing->name.empty())
    after.existing->name = name_after_change(*before.existing, *after.existing);
  std::vector<std::pair<Candidate*, std::string>> renamed;
  for (Candidate& candidate : after.candidates) {
    const auto old = std::ranges::find(before.candidates, candidate.name, &Candidate::name);
    if (old == before.candidates.end() || candidate.name.empty() ||
        std::ranges::count(after.candidates, candidate.name, &Candidate::name) > 1 || *old == candidate)
      continue;
    if (std::string name = name_after_change(*old, candidate, fabric); name != candidate.name)
      renamed.emplace_back(&candidate, std::move(name));
  }
  for (const auto& [candidate, name] : renamed) candidate->name.clear();
  for (const auto& [candidate, name] : renamed) {
    std::string unique = name;
    for (int copy = 2; std::ranges::count(after.candidates, unique, &Candidate::name) > 0; ++copy)
      unique = fmt::format("{} ({})", name, copy);
    candidate->name = unique;
  }
}

std::optional<WrongCount> wrong_count_in_name(const Plan& plan, const Candidate& candidate) {
  const names::Groups& groups = candidate.cluster.nodes;
  for (const names::GpuMention& mention : names::find_gpu_mentions(candidate.name, groups)) {
    const NodeGroupSpec& first = groups[mention.groups.front()];
    const bool is_product = mention.nodes && mention.gpus_per_node;
    if (!mention.is_clear || (!mention.gpus && !is_product)) continue;
    const int named = mention.gpus ? mention.gpus->value
                                   : mention.nodes.value_or(names::WrittenCount{}).value *
                                         mention.gpus_per_node.value_or(names::WrittenCount{}).value;
    names::GroupTotals estate;
    for (const NodeGroupSpec& group : plan.existing ? plan.existing->cluster.nodes : names::Groups{}) {
      if (group.gpu == first.gpu) estate.add(group);
    }
    const auto explains = [&](const names::Indices& members) {
      const names::GroupTotals totals = names::totals_of(groups, members);
      return named == totals.gpus || named == totals.slots || named == totals.slots - totals.gpus ||
             named == estate.gpus || named == totals.gpus + estate.gpus;
    };
    if (std::ranges::any_of(names::readings_of(mention, groups), explains)) continue;
    const names::GroupTotals totals = names::totals_of(groups, mention.groups);
    WrongCount wrong{first.gpu, named, totals.gpus, candidate.name};
    names::rewrite_count(wrong.true_name, mention.gpus_per_node, first.gpus_per_node);
    names::rewrite_count(wrong.true_name, mention.gpus, totals.gpus);
    names::rewrite_count(wrong.true_name, mention.nodes, totals.nodes);
    return wrong;
  }
  return std::nullopt;
}

}  // namespace rackcast
