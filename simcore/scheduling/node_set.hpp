#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace rackcast {

/// A bit set of node indices below a fixed bound. Both sets in a binary operation must have the same bound.
class NodeSet {
 public:
  NodeSet() = default;
  explicit NodeSet(std::size_t bound, bool full = false) : words_(bound / kBits + 1) {  // always ends in a clear bit
    for (std::size_t node = 0; full && node < bound; ++node) put(node, true);
  }

  [[nodiscard]] bool has(std::size_t node) const { return ((words_[node / kBits] >> (node % kBits)) & 1U) != 0; }
  void put(std::size_t node, bool present) {
    const std::uint64_t bit = std::uint64_t{1} << (node % kBits);
    words_[node / kBits] = present ? words_[node / kBits] | bit : words_[node / kBits] & ~bit;
  }
  [[nodiscard]] bool empty() const {
    return std::all_of(words_.begin(), words_.end(), [](std::uint64_t word) { return word == 0; });
  }
  [[nodiscard]] std::int64_t count() const {
    std::int64_t total = 0;
    for (const std::uint64_t word : words_) total += std::popcount(word);
    return total;
  }

  /// Intersects this set with `other`. Returns whether any node was removed.
  bool keep(const NodeSet& other) {
    std::uint64_t lost = 0;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      lost |= words_[i] & ~other.words_[i];
      words_[i] &= other.words_[i];
    }
    return lost != 0;
  }
  /// Removes the nodes for which `passes` is false.
  template <typename Test>
  void keep_if(Test passes) {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t left = words_[i]; left != 0; left &= left - 1) {
        const std::size_t node = i * kBits + static_cast<std::size_t>(std::countr_zero(left));
        if (!passes(node)) put(node, false);
      }
    }
  }
  void remove(const NodeSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
  }
  void add(const NodeSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
  }

  /// Calls `visit(first, end)` for each run of consecutive nodes, in order. `end` is exclusive.
  template <typename Visit>
  void for_each_run(Visit visit) const {
    std::size_t first = 0;
    std::uint64_t inside = 0;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t edges = words_[i] ^ (words_[i] << 1U | inside); edges != 0; edges &= edges - 1) {
        const std::size_t node = i * kBits + static_cast<std::size_t>(std::countr_zero(edges));
        if (inside != 0) visit(first, node);
        first = node;
        inside ^= 1U;
      }
    }
  }

  bool operator==(const NodeSet&) const = default;

 private:
  static constexpr std::size_t kBits = 64;
  std::vector<std::uint64_t> words_;
};

}  // namespace rackcast
