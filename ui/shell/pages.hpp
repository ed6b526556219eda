#pragma once

#include <cstdint>

namespace rackcast::ui {

/// The five steps to a decision, in order.
enum class Step : std::uint8_t { kToday, kLimits, kOptions, kDecision, kDocuments };

/// A page of the window: the start page, a tab of a step, or a tool.
enum class Page : std::uint8_t {
  kStart,
  // Today
  kToday,
  kHardware,
  kJobs,
  kGpuUse,
  kBacktest,
  kServices,
  kClasses,
  kScheduler,
  // Limits
  kLimits,
  kSite,
  kMoney,
  // Options
  kCandidates,
  kSearch,
  kDecision,
  kDocuments,
  // Tools
  kEstimator,
  kCatalog,
  kCalibration,
  kSweep,
  kText,
};

}  // namespace rackcast::ui
