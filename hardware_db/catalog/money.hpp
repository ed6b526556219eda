#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace rackcast {

/// An amount in a plan's currency, held in hundredths so that sums are exact.
class Money {
 public:
  constexpr Money() = default;
  /// Rounds to the nearest hundredth. Throws InputError for an amount too large to add up exactly.
  explicit Money(double amount);

  [[nodiscard]] double amount() const { return static_cast<double>(hundredths_) / 100; }

  Money& operator+=(Money other) {
    hundredths_ += other.hundredths_;
    return *this;
  }
  Money& operator-=(Money other) {
    hundredths_ -= other.hundredths_;
    return *this;
  }
  friend Money operator+(Money a, Money b) { return a += b; }
  friend Money operator-(Money a, Money b) { return a -= b; }
  friend Money operator-(Money a) { return Money{} - a; }
  friend Money operator*(Money a, double factor) { return Money(a.amount() * factor); }
  friend auto operator<=>(Money, Money) = default;

 private:
  std::int64_t hundredths_ = 0;
};

/// Formats an amount to three significant digits for use in a sentence, such as "EUR 4.21 million".
[[nodiscard]] std::string in_words(Money money, const std::string& currency);

}  // namespace rackcast
