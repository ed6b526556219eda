#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simcore/scheduling/config.hpp"

namespace rackcast {

/// Accounts and their users, ranked by Slurm's Fair Tree: where one account has used less of its share than a sibling,
/// all its users rank above all of the sibling's.
class FairTree {
 public:
  explicit FairTree(const std::vector<Association>& associations);

  /// The index of a user in an account. One that is not listed joins with one share, as does its account.
  std::size_t user(const std::string& account, const std::string& name);
  [[nodiscard]] std::size_t size() const { return members_.size(); }

  /// From each user's usage, each user's rank over the number of users: 1 for the most deserving. Both by index.
  /// The answer holds until the next call.
  [[nodiscard]] const std::vector<double>& factors(const std::vector<double>& usage);

 private:
  struct Member {
    std::size_t parent = 0;  ///< always a lower index, but for the root
    std::optional<double> shares;
    bool is_user = false;
    std::vector<std::size_t> children;  ///< as last ranked
    double share = 0;                   ///< of the siblings' shares
    double usage = 0;                   ///< with that of all below it
    double level = 0;                   ///< that share over its share of their usage
  };

  std::size_t account(const std::string& name, int depth = 0);
  std::size_t add(std::size_t parent, std::optional<double> shares, bool is_user);
  void sort_by_level(std::vector<std::size_t>& siblings) const;
  void rank(std::vector<std::size_t>& siblings, bool tied);

  const std::vector<Association>& associations_;
  std::vector<Member> members_{1};
  std::map<std::string, std::size_t> accounts_{{"", 0}, {"root", 0}};
  std::map<std::pair<std::string, std::string>, std::size_t> users_;
  std::vector<double> factors_;
  std::size_t rank_ = 0, users_left_ = 0;
};

/// The listed account of this name, or the user's entry in it. Null where there is none.
[[nodiscard]] const Association* find_association(const std::vector<Association>& associations,
                                                  const std::string& account, const std::string& user);

/// Deeper than any real tree, and the end of a loop of parents.
inline constexpr int kDeepestAccount = 64;

}  // namespace rackcast
