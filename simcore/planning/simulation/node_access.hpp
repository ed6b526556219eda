#pragma once

#include <map>

#include "simcore/planning/simulation/candidate_simulation.hpp"
#include "simcore/planning/simulation/node_layout.hpp"

namespace rackcast {

/// Returns for each of a trace's labels whether it is one of `names`, such as the accounts that a rule applies to.
[[nodiscard]] std::vector<bool> labels_among(const std::vector<std::string>& names, const Labels& labels);

/// A choice among the types of a `NodeLayout`.
using TypeMask = std::vector<bool>;

/// The nodes that a job may use, provided that it can run on those in `required`.
struct Access {
  TypeMask permitted;
  TypeMask required;
};

/// Decides which nodes a job may use, from its partition, its GPU type and whether it needs GPUs. docs/scheduler.md
/// gives the rules.
class AccessRules {
 public:
  AccessRules(const Trial& trial, const NodeLayout& layout) : trial_(trial), layout_(layout) {}

  /// Lists the kind's access from the narrowest to the widest. The first whose condition holds applies.
  [[nodiscard]] const std::vector<Access>& of(const JobKind& kind);

 private:
  [[nodiscard]] std::vector<Access> work_out(const JobKind& kind) const;

  const Trial& trial_;
  const NodeLayout& layout_;
  std::map<std::tuple<Label, Label, bool>, std::vector<Access>> known_;
};

}  // namespace rackcast
