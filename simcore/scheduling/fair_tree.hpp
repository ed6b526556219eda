#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simcore/scheduling/config.hpp"

namespace rackcast {

/// Ranks users with Slurm's Fair Tree algorithm. If an account has used less of its share than a sibling account, all
/// of its users rank above all of the sibling's users.
class FairTree {
 public:
  explicit FairTree(const std::vector<Association>& associations);

  /// Returns the index of a user's association with an account. An unknown user or account is added with one share.
  std::size_t user(const std::string& account, const std::string& name);
  /// Does the same, but prefers the association that the user has for this partition alone.
  std::size_t user(const std::string& account, const std::string& name, const std::string& partition);
  /// Returns the number of associations in the tree, including accounts and the root.
  [[nodiscard]] std::size_t size() const { return members_.size(); }

  /// Returns the account above an association, which has a lower index.
  [[nodiscard]] std::size_t parent_of(std::size_t member) const { return members_[member].parent; }
  [[nodiscard]] std::optional<double> shares_of(std::size_t member) const { return members_[member].shares; }
  [[nodiscard]] bool is_user(std::size_t member) const { return members_[member].is_user; }

  /// Computes each user's fair-share factor, which is rank / number of users, so that the most under-served user gets
  /// 1. `usage` and the result are indexed by association. The result is valid until the next call.
  [[nodiscard]] const std::vector<double>& factors(const std::vector<double>& usage);

 private:
  struct Member {
    std::size_t parent = 0;  ///< always a lower index, except for the root
    std::optional<double> shares;
    bool is_user = false;
    std::vector<std::size_t> children;  ///< in the order of the last ranking
    double share = 0;                   ///< NormShares: its fraction of all its siblings' shares
    double usage = 0;                   ///< including the usage of its descendants
    double level = 0;                   ///< LevelFS: `share` divided by its fraction of its parent's usage
  };

  std::size_t account(const std::string& name, int depth = 0);
  std::size_t add(std::size_t parent, std::optional<double> shares, bool is_user);
  void sort_by_level(std::vector<std::size_t>& siblings) const;
  void rank(std::vector<std::size_t>& siblings, bool tied);

  const std::vector<Association>& associations_;
  std::vector<Member> members_{1};
  std::map<std::string, std::size_t> accounts_{{"", 0}, {"root", 0}};
  std::map<std::pair<std::string, std::string>, std::size_t> users_;  // by account, and by user with any partition
  std::vector<double> factors_;
  std::size_t rank_ = 0, users_left_ = 0;
};

/// Returns the user's association with an account, or the account's own if `user` is empty. Returns null if there is
/// none.
[[nodiscard]] const Association* find_association(const std::vector<Association>& associations,
                                                  const std::string& account, const std::string& user);

/// Returns the user's association for that partition, or else the one for all partitions, or else null.
[[nodiscard]] const Association* find_association(const std::vector<Association>& associations,
                                                  const std::string& account, const std::string& user,
                                                  const std::string& partition);

/// The deepest account hierarchy that is followed. It also stops a cycle of parent accounts.
inline constexpr int kDeepestAccount = 64;

}  // namespace rackcast
