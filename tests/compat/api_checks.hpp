// What the recorded interfaces of releases are written in. They are compiled without optimisation, so the linker must
// find every function that they call.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <type_traits>
#include <utility>

namespace rackcast {

template <typename Type>
using Same = Type;

/// Makes the compiler emit the lambda's body, without running it.
template <typename Lambda>
void use(Lambda lambda) {
  [[maybe_unused]] const volatile auto pointer = +lambda;
}

template <typename... Values>
constexpr bool are_numbered_in_order(Values... values) {
  int next = 0;
  return ((static_cast<int>(values) == next++) && ...);
}

}  // namespace rackcast

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
/// Starts a function that is compiled and linked, but never run.
#define RACKCAST_CHECKS RACKCAST_CHECKS_AT(__LINE__)
#define RACKCAST_CHECKS_AT(line) RACKCAST_CHECKS_NAMED(line)
#define RACKCAST_CHECKS_NAMED(line) void checks_at_line_##line()

#define RACKCAST_SAME_MEMBER(member)                                                   \
  static_assert(std::is_same_v<decltype(Today::member), decltype(Released::member)> && \
                offsetof(Today, member) == offsetof(Released, member));

/// Requires that a struct is an aggregate that starts with the members of the local struct `Released`.
#define RACKCAST_STARTS_AS_RELEASED(Type, ...) \
  using Today = Type;                          \
  static_assert(std::is_aggregate_v<Today>);   \
  NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(RACKCAST_SAME_MEMBER, __VA_ARGS__))
// NOLINTEND(bugprone-macro-parentheses)
