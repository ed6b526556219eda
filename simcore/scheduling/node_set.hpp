#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace rackcast {

/// A bit set of node indices below a fixed bound. Both sets in a binary operation must have the same bound.
class NodeSet {
 public:
  /// Some of 64 consecutive nodes.
  struct Word {
    std::size_t index = 0;
    std::uint64_t bits = 0;

    [[nodiscard]] static Word of(std::size_t node) { return {node / kBits, std::uint64_t{1} << (node % kBits)}; }
    /// Calls `visit(node)` for each node, in order.
    template <typename Visit>
    void for_each(Visit visit) const {
      for (std::uint64_t left = bits; left != 0; left &= left - 1)
        visit(index * kBits + static_cast<std::size_t>(std::countr_zero(left)));
    }
  };

  NodeSet() = default;
  explicit NodeSet(std::size_t bound, bool full = false) : rest_(bound == 0 ? 0 : (bound - 1) / kBits) {
    for (std::size_t node = 0; full && node < bound; ++node) put(node, true);
  }
  NodeSet(const NodeSet&) = default;
  NodeSet(NodeSet&&) = default;
  NodeSet& operator=(const NodeSet& other) {
    first_ = other.first_;
    if (!rest_.empty() || !other.rest_.empty()) rest_ = other.rest_;
    return *this;
  }
  NodeSet& operator=(NodeSet&&) = default;
  ~NodeSet() = default;

  [[nodiscard]] bool has(std::size_t node) const {
    return (((node < kBits ? first_ : rest_[node / kBits - 1]) >> (node % kBits)) & 1U) != 0;
  }
  void put(std::size_t node, bool present) {
    const std::uint64_t bit = std::uint64_t{1} << (node % kBits);
    std::uint64_t& word = node < kBits ? first_ : rest_[node / kBits - 1];
    word = present ? word | bit : word & ~bit;
  }
  [[nodiscard]] bool empty() const {
    return first_ == 0 && std::all_of(rest_.begin(), rest_.end(), [](std::uint64_t word) { return word == 0; });
  }
  [[nodiscard]] std::int64_t count() const {
    std::int64_t total = std::popcount(first_);
    for (const std::uint64_t word : rest_) total += std::popcount(word);
    return total;
  }

  /// Intersects this set with `other`. Returns whether any node was removed.
  bool keep(const NodeSet& other) {
    std::uint64_t lost = 0;
    combine(other, [&](std::uint64_t& word, std::uint64_t kept) {
      lost |= word & ~kept;
      word &= kept;
    });
    return lost != 0;
  }
  /// Removes the nodes for which `passes` is false.
  template <typename Test>
  void keep_if(Test passes) {
    for_each([&](std::size_t node) {
      if (!passes(node)) put(node, false);
    });
  }
  void remove(const NodeSet& other) {
    combine(other, [](std::uint64_t& word, std::uint64_t removed) { word &= ~removed; });
  }
  /// Removes some nodes, and returns those of them that were in the set.
  Word take(Word nodes) {
    const std::size_t part = std::min<std::size_t>(nodes.index, 1);  // a branch on this would be unpredictable
    std::uint64_t& word = std::array{&first_, rest_.data()}[part][nodes.index - part];
    nodes.bits &= word;
    word ^= nodes.bits;
    return nodes;
  }
  void add(const NodeSet& other) {
    combine(other, [](std::uint64_t& word, std::uint64_t added) { word |= added; });
  }

  /// Calls `visit(node)` for each node, in order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t i = 0; i <= rest_.size(); ++i) Word{i, word_at(i)}.for_each(visit);
  }
  /// Calls `visit(first, end)` for each run of consecutive nodes, in order. `end` is exclusive.
  template <typename Visit>
  void for_each_run(Visit visit) const {
    any_run([&](std::size_t first, std::size_t end) {
      visit(first, end);
      return false;
    });
  }
  /// Does the same until `passes(first, end)` is true, and returns whether it was.
  template <typename Test>
  bool any_run(Test passes) const {
    std::size_t first = 0;
    std::uint64_t inside = 0;
    for (std::size_t i = 0; i <= rest_.size(); ++i) {
      for (std::uint64_t edges = word_at(i) ^ (word_at(i) << 1U | inside); edges != 0; edges &= edges - 1) {
        const std::size_t node = i * kBits + static_cast<std::size_t>(std::countr_zero(edges));
        if (inside != 0 && passes(first, node)) return true;
        first = node;
        inside ^= 1U;
      }
    }
    return inside != 0 && passes(first, (rest_.size() + 1) * kBits);
  }

  bool operator==(const NodeSet&) const = default;

 private:
  static constexpr std::size_t kBits = 64;

  [[nodiscard]] std::uint64_t word_at(std::size_t index) const { return index == 0 ? first_ : rest_[index - 1]; }
  template <typename Combine>
  void combine(const NodeSet& other, Combine apply) {
    apply(first_, other.first_);
    for (std::size_t i = 0; i < rest_.size(); ++i) apply(rest_[i], other.rest_[i]);
  }

  std::uint64_t first_ = 0;  // most clusters fit in this word, which needs no loop and no allocation
  std::vector<std::uint64_t> rest_;
};

}  // namespace rackcast
