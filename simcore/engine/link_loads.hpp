#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "simcore/engine/resource_solver.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

/// The claims of the running jobs on storage ports, NICs and uplinks, which are numbered in that order as links.
class LinkLoads {
 public:
  struct User {
    std::uint32_t job = 0;
    Claim claim;
  };

  /// Keeps a reference to the platform.
  explicit LinkLoads(const Platform& platform) : platform_(platform) {}

  /// Adds a job's claims, and returns whether any is on an oversubscribed link. `job` should be a small number.
  bool add(std::uint32_t job, const UplinkUse& use);
  /// Removes a job's claims, and returns whether any was on an oversubscribed link.
  bool remove(std::uint32_t job);

  [[nodiscard]] const std::set<std::size_t>& oversubscribed() const { return oversubscribed_; }
  [[nodiscard]] const std::vector<User>& users_of(std::size_t link) const { return links_[link].users; }
  [[nodiscard]] bool is_storage_port(std::size_t link) const { return link < platform_.nodes.size(); }

 private:
  struct Link {
    std::vector<User> users;
    double load = 0;  ///< the sum of their shares
  };

  bool add_claim(std::uint32_t job, std::size_t link, BytesPerSecond demand, BytesPerSecond capacity,
                 std::int32_t weight);

  const Platform& platform_;
  std::vector<Link> links_;  // empty until a job uses one
  std::vector<std::vector<std::size_t>> links_of_job_;
  std::set<std::size_t> oversubscribed_;
};

}  // namespace rackcast
