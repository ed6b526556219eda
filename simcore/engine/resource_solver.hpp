#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace simgrid::s4u {
class Host;
class NetZone;
}  // namespace simgrid::s4u

namespace rackcast {

/// Demands that add up to more than this share of a resource oversubscribe it. The margin allows for rounding.
inline constexpr double kFullLoad = 1 + 1e-9;

/// What one user asks of a resource.
struct Claim {
  double share = 0;  ///< of the resource's capacity
  std::int64_t weight = 0;

  bool operator==(const Claim&) const = default;
};

/// Divides one resource by weighted max-min fairness, with SimGrid's solver. This takes no simulated time.
class ResourceSolver {
 public:
  /// Adds a host that stands for the resource to the platform, which must not be sealed yet.
  explicit ResourceSolver(simgrid::s4u::NetZone& root);

  /// Returns the largest share that a unit of weight gets, or infinity if the resource can meet all the claims. Shares
  /// and weights must be positive. It overwrites `claims`.
  [[nodiscard]] double fair_share(std::vector<Claim>& claims);

 private:
  struct Hash {
    std::size_t operator()(const std::vector<Claim>& claims) const;
  };

  [[nodiscard]] double solve(const std::vector<Claim>& claims) const;

  simgrid::s4u::Host* host_ = nullptr;
  std::unordered_map<std::vector<Claim>, double, Hash> solved_;
  std::size_t cached_claims_ = 0;
};

}  // namespace rackcast
