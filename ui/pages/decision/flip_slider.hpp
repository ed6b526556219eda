#pragma once

#include <QSlider>

#include "simcore/planning/what_if/what_if.hpp"

namespace rackcast::ui {

/// A slider whose track shows the values at which the verdict holds, with a labelled mark where it flips. For a limit
/// that the plan does not set, the last position stands for no limit.
class FlipSlider : public QSlider {
 public:
  FlipSlider();

  /// Shows a control. The range stays while the value is within it, so that the track does not move under the pointer.
  void show_control(const WhatIfControl& control, const std::string& currency);
  /// Moves the handle without a signal.
  void show_number(std::optional<double> number);
  /// Returns the value at the handle.
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] QSize sizeHint() const override;
  [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  [[nodiscard]] double x_of(double number) const;
  void paint_flips(QPainter& painter) const;

  WhatIfControl control_;
  std::string currency_;
  double least_ = 0, step_ = 0;
  bool ends_in_no_limit_ = false;
};

}  // namespace rackcast::ui
