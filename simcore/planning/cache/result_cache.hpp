#pragma once

#include "simcore/planning/plan/plan.hpp"

namespace rackcast {

/// The place in a cache for the whole result of one request about a plan. Its key covers the request, the plan with its
/// date, the personal catalogue and the content of every input file. A plan that reads a pipe is never cached.
class CachedResult {
 public:
  /// `request` describes all else that the result depends on. Without a `folder`, nothing is loaded or stored.
  CachedResult(const std::optional<std::filesystem::path>& folder, std::string_view request, const Plan& plan,
               const Catalog& base);

  [[nodiscard]] std::optional<std::string> load() const;
  /// Stores the result, unless an input file has changed since this object was created.
  void store(std::string_view result) const;

 private:
  [[nodiscard]] std::optional<std::string> current_key() const;

  std::filesystem::path folder_;
  std::string settings_;
  std::vector<std::filesystem::path> inputs_;
  std::optional<std::string> key_;
};

}  // namespace rackcast
