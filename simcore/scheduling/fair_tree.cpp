#include "simcore/scheduling/fair_tree.hpp"

#include <algorithm>

namespace rackcast {

namespace {

std::string member_name(const std::string& user, const std::string& partition) {
  return partition.empty() ? user : user + '\n' + partition;
}

}  // namespace

const Association* find_association(const std::vector<Association>& associations, const std::string& account,
                                    const std::string& user) {
  return find_association(associations, account, user, "");
}

const Association* find_association(const std::vector<Association>& associations, const std::string& account,
                                    const std::string& user, const std::string& partition) {
  const Association* general = nullptr;
  for (const Association& entry : associations) {
    if (entry.user != user || entry.account != account) continue;
    if (entry.partition == partition) return &entry;
    if (entry.partition.empty() && general == nullptr) general = &entry;
  }
  return general;
}

FairTree::FairTree(const std::vector<Association>& associations) : associations_(associations) {
  for (const Association& entry : associations) {
    const std::size_t parent = account(entry.account);
    const std::pair key(entry.account, member_name(entry.user, entry.partition));
    if (!entry.user.empty() && !users_.contains(key)) users_[key] = add(parent, entry.shares, true);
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

std::size_t FairTree::user(const std::string& account_name, const std::string& name, const std::string& partition) {
  const auto own = users_.find({account_name, member_name(name, partition)});
  return own != users_.end() ? own->second : user(account_name, name);
}

// Uses insertion sort, because the order rarely changes between rankings. The order of tied siblings does not matter.
void FairTree::sort_by_level(std::vector<std::size_t>& siblings) const {
  const auto goes_before = [this](std::size_t a, std::size_t b) {
    const Member& first = members_[a];
    const Member& second = members_[b];
    return first.level != second.level ? first.level > second.level : first.is_user && !second.is_user;
  };
  for (auto next = siblings.begin();
       (next = std::is_sorted_until(next, siblings.end(), goes_before)) != siblings.end();)
    std::rotate(std::upper_bound(siblings.begin(), next, *next, goes_before), next, next + 1);
}

// NOLINTNEXTLINE(misc-no-recursion): down the tree of accounts
void FairTree::rank(std::vector<std::size_t>& siblings, bool tied) {
  sort_by_level(siblings);
  const auto users = static_cast<double>(users_.size());
  for (std::size_t i = 0; i < siblings.size();) {
    Member& member = members_[siblings[i]];
    const auto ties = [&](std::size_t place) {
      return place < siblings.size() && members_[siblings[place]].level == member.level;
    };
    if (i > 0) tied = ties(i - 1);
    if (member.is_user) {
      if (!tied) rank_ = users_left_;
      factors_[siblings[i++]] = static_cast<double>(rank_) / users;
      --users_left_;
    } else if (!ties(++i)) {
      rank(member.children, tied);
    } else {
      std::vector<std::size_t> merged = member.children;  // the children of accounts that tie are ranked together
      for (; ties(i); ++i)
        merged.insert(merged.end(), members_[siblings[i]].children.begin(), members_[siblings[i]].children.end());
      rank(merged, tied);
    }
  }
}

const std::vector<double>& FairTree::factors(const std::vector<double>& usage) {
  if (factors_.size() != size()) {
    factors_.resize(size());
    std::vector<double> below(size());
    for (std::size_t m = size() - 1; m > 0; --m) below[members_[m].parent] += members_[m].shares.value_or(0);
    for (Member& member : members_)
      member.share = member.shares > 0 ? member.shares.value_or(0) / below[member.parent] : 0;
  }
  for (std::size_t m = 0; m < size(); ++m) members_[m].usage = usage[m];
  for (std::size_t m = size() - 1; m > 0; --m) members_[members_[m].parent].usage += members_[m].usage;
  for (Member& member : members_) {
    const Member& parent = members_[member.parent];
    if (member.shares == 0) continue;
    member.level = !member.shares || member.usage <= 0 ? std::numeric_limits<double>::infinity()
                                                       : member.share / (member.usage / parent.usage);
  }
  rank_ = users_left_ = users_.size();
  rank(members_.front().children, false);
  return factors_;
}

}  // namespace rackcast
