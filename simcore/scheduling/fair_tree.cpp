#include "simcore/scheduling/fair_tree.hpp"

#include <algorithm>

namespace rackcast {

struct FairTree::Ranking {
  std::vector<double> level;  ///< share of the siblings' shares over share of their usage
  std::vector<double> factors;
  std::size_t rank = 0;
  std::size_t users_left = 0;
};

const Association* find_association(const std::vector<Association>& associations, const std::string& account,
                                    const std::string& user) {
  const auto found =
      std::ranges::find_if(associations, [&](const auto& a) { return a.account == account && a.user == user; });
  return found == associations.end() ? nullptr : &*found;
}

FairTree::FairTree(const std::vector<Association>& associations) : associations_(associations) {
  for (const Association& entry : associations) {
    const std::size_t parent = account(entry.account);
    if (!entry.user.empty() && !users_.contains({entry.account, entry.user})) {
      users_[{entry.account, entry.user}] = add(parent, entry.shares, true);
    }
  }
}

std::size_t FairTree::add(std::size_t parent, std::optional<double> shares, bool is_user) {
  members_[parent].children.push_back(members_.size());
  members_.push_back({parent, shares, is_user, {}});
  return members_.size() - 1;
}

// NOLINTNEXTLINE(misc-no-recursion): up the tree of accounts
std::size_t FairTree::account(const std::string& name, int depth) {
  if (const auto found = accounts_.find(name); found != accounts_.end()) return found->second;
  const Association* listed = find_association(associations_, name, "");
  if (listed == nullptr) return accounts_[name] = add(0, 1, false);
  const std::size_t parent = depth < kDeepestAccount ? account(listed->parent, depth + 1) : 0;
  return accounts_[name] = listed->shares ? add(parent, listed->shares, false) : parent;
}

std::size_t FairTree::user(const std::string& account_name, const std::string& name) {
  const auto [entry, added] = users_.try_emplace({account_name, name});
  if (added) entry->second = add(account(account_name), 1, true);
  return entry->second;
}

// NOLINTNEXTLINE(misc-no-recursion): down the tree of accounts
void FairTree::rank(std::vector<std::size_t> siblings, bool tied, Ranking& ranking) const {
  std::ranges::stable_sort(siblings, std::greater<>(),
                           [&](std::size_t m) { return std::pair(ranking.level[m], members_[m].is_user); });
  for (std::size_t i = 0; i < siblings.size();) {
    const double level = ranking.level[siblings[i]];
    if (i > 0) tied = level == ranking.level[siblings[i - 1]];
    if (members_[siblings[i]].is_user) {
      if (!tied) ranking.rank = ranking.users_left;
      ranking.factors[siblings[i++]] = static_cast<double>(ranking.rank) / static_cast<double>(users_.size());
      --ranking.users_left;
      continue;
    }
    std::vector<std::size_t> merged;  // the children of accounts that tie are ranked together
    for (; i < siblings.size() && ranking.level[siblings[i]] == level; ++i) {
      merged.insert(merged.end(), members_[siblings[i]].children.begin(), members_[siblings[i]].children.end());
    }
    rank(std::move(merged), tied, ranking);
  }
}

std::vector<double> FairTree::factors(std::vector<double> usage) const {
  std::vector<double> shares_below(size());
  for (std::size_t m = size() - 1; m > 0; --m) {
    usage[members_[m].parent] += usage[m];
    shares_below[members_[m].parent] += members_[m].shares.value_or(0);
  }
  Ranking ranking{std::vector<double>(size()), std::vector<double>(size()), users_.size(), users_.size()};
  for (std::size_t m = 1; m < size(); ++m) {
    const auto& [parent, shares, is_user, children] = members_[m];
    if (shares == 0) continue;
    ranking.level[m] = !shares || usage[m] <= 0 ? std::numeric_limits<double>::infinity()
                                                : (*shares / shares_below[parent]) / (usage[m] / usage[parent]);
  }
  rank(members_.front().children, false, ranking);
  return std::move(ranking.factors);
}

}  // namespace rackcast
