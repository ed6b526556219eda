#pragma once

#include <QString>
#include <cstdint>

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"
#include "ui/shell/pages.hpp"

namespace rackcast::ui {

enum class Mark : std::uint8_t { kToDo, kDone, kNeedsAttention };

struct StepStatus {
  Mark mark = Mark::kToDo;
  QString text;  ///< a few words
};

/// What the status of the steps follows from.
struct WindowState {
  const Plan& plan;
  const Comparison* result = nullptr;  ///< null unless it matches the plan
  bool is_comparing = false;
  bool has_failed = false;
  bool has_document = false;  ///< a document was saved from the plan as it stands
  bool has_unread_jobs = false;
};

[[nodiscard]] StepStatus status_of(Step step, const WindowState& state);

}  // namespace rackcast::ui
