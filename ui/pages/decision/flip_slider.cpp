#include "ui/pages/decision/flip_slider.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "simcore/reports/decision/what_if_text.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/status_colours.hpp"

namespace rackcast::ui {
namespace {

constexpr double kHandleRadius = 6;
constexpr double kTrackY = kHandleRadius + 2;
constexpr double kTrackInset = kHandleRadius + 2;

}  // namespace

FlipSlider::FlipSlider() : QSlider(Qt::Horizontal) {
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::PointingHandCursor);
}

QSize FlipSlider::sizeHint() const { return {100, static_cast<int>(2 * kTrackY) + fontMetrics().height() - 4}; }

void FlipSlider::show_control(const WhatIfControl& control, const std::string& currency) {
  const auto is_on_track = [this](double number) { return number >= least_ && number <= least_ + step_ * maximum(); };
  const auto shows = [&](const std::optional<Flip>& flip) { return !flip || is_on_track(flip->value); };
  const bool keeps_range = step_ > 0 && control.candidate == control_.candidate && currency == currency_ &&
                           (control.value ? is_on_track(*control.value) : ends_in_no_limit_) &&
                           (hasFocus() || (shows(control.below) && shows(control.above)));
  control_ = control;
  currency_ = currency;
  if (!keeps_range && !isSliderDown()) {
    const QSignalBlocker quiet(this);
    least_ = control.least;
    step_ = control.step;
    ends_in_no_limit_ = !control.value;
    setRange(0, static_cast<int>(std::lround((control.most - least_) / step_)) + (ends_in_no_limit_ ? 1 : 0));
    setPageStep(std::max(1, maximum() / 10));
  }
  update();
}

void FlipSlider::show_number(std::optional<double> number) {
  if (isSliderDown() || step_ == 0) return;
  const QSignalBlocker quiet(this);
  setValue(number ? static_cast<int>(std::lround((*number - least_) / step_)) : maximum());
}

std::optional<double> FlipSlider::number() const {
  if (ends_in_no_limit_ && sliderPosition() == maximum()) return std::nullopt;
  return QString::number(least_ + step_ * sliderPosition(), 'g', 12).toDouble();  // without binary noise
}

double FlipSlider::x_of(double number) const {
  const double share = std::clamp((number - least_) / (step_ * std::max(1, maximum())), 0.0, 1.0);
  return kTrackInset + share * (width() - 2 * kTrackInset);
}

void FlipSlider::paintEvent(QPaintEvent* /*event*/) {
  if (step_ == 0) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const auto draw_track = [&](double from, double to, const QColor& colour) {
    painter.setPen(QPen(colour, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(from, kTrackY), QPointF(to, kTrackY));
  };
  const double end = width() - kTrackInset;
  draw_track(kTrackInset, end, colours().line);
  if (control_.is_searched) {
    draw_track(control_.below ? x_of(control_.below->value) : kTrackInset,
               control_.above ? x_of(control_.above->value) : end, link_colour());
    paint_flips(painter);
  }
  painter.setPen(QPen(hasFocus() ? caution_colour() : link_colour(), 2));
  painter.setBrush(colours().base);
  painter.drawEllipse(QPointF(x_of(least_ + step_ * sliderPosition()), kTrackY), kHandleRadius - 0.5,
                      kHandleRadius - 0.5);
}

void FlipSlider::paint_flips(QPainter& painter) const {
  painter.setFont(scaled_font(font(), 0.84));
  const auto label_of = [&](const Flip& flip) {
    return localized(qt(what_if_value_text(control_.input, flip.value, currency_)));
  };
  const auto width_of = [&](const std::optional<Flip>& flip) {
    return flip ? painter.fontMetrics().horizontalAdvance(label_of(*flip)) + 6.0 : 0.0;
  };
  double free_from = 0;
  for (const auto* side : {&control_.below, &control_.above}) {
    if (!*side) continue;
    const Flip& flip = **side;
    const double x = x_of(flip.value);
    painter.setPen(QPen(caution_colour(), 2));
    painter.drawLine(QPointF(x, kTrackY - 5), QPointF(x, kTrackY + 5));
    // The labels of two close marks make way for each other.
    const bool is_below = side == &control_.below;
    const double wide = width_of(flip);
    double last = width() - wide - (is_below ? width_of(control_.above) : 0);
    if (is_below && control_.above) last = std::min(last, (x + x_of(control_.above->value)) / 2 - wide);
    const double left = std::max(free_from, std::min(x - wide / 2, last));
    painter.drawText(QRectF(left, kTrackY + 5, wide, height() - kTrackY - 5), Qt::AlignCenter, label_of(flip));
    free_from = left + wide;
  }
}

void FlipSlider::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  setSliderDown(true);
  mouseMoveEvent(event);
}

void FlipSlider::mouseMoveEvent(QMouseEvent* event) {
  if (!isSliderDown()) return;
  setSliderPosition(
      static_cast<int>(std::lround(maximum() * (event->position().x() - kTrackInset) / (width() - 2 * kTrackInset))));
}

void FlipSlider::mouseReleaseEvent(QMouseEvent* /*event*/) { setSliderDown(false); }

void FlipSlider::wheelEvent(QWheelEvent* event) { event->ignore(); }

}  // namespace rackcast::ui
