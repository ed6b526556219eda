#include "ui/shell/verdict_button.hpp"

#include <QPainter>
#include <algorithm>

#include "simcore/reports/decision/decision_summary.hpp"
#include "ui/widgets/drawing.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/status_colours.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

VerdictButton::VerdictButton(const LiveResult& result) : result_(result) {
  setObjectName("toolbar_verdict");
  setAccessibleName(tr("Verdict"));
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setFocusPolicy(Qt::TabFocus);
  setCursor(Qt::PointingHandCursor);
  connect(&result, &LiveResult::shown_changed, this, &VerdictButton::take_verdict);
  connect(&result, &LiveResult::state_changed, this, qOverload<>(&QWidget::update));
  take_verdict();
}

void VerdictButton::set_prefix(const QString& prefix) {
  prefix_ = prefix;
  update();
}

void VerdictButton::take_verdict() {
  const LiveResult::Result* shown = result_.shown();
  const ShortVerdict verdict = shown != nullptr ? short_verdict(shown->comparison) : ShortVerdict{};
  action_ = shown != nullptr ? shown->comparison.verdict.action : Advice::kNone;
  cost_.clear();
  if (shown != nullptr && action_ != Advice::kNone) {
    const Comparison& comparison = shown->comparison;
    cost_ = localized(qt(comparison.currency + ' ' + short_amount(comparison.verdict.options.front().cost.amount())));
  }
  setAccessibleDescription(shown != nullptr ? qt(verdict.headline) : tr("No verdict yet"));
  setToolTip(plain_tip(accessibleDescription() + ". " + for_window(qt(verdict.reason))));
  update();
}

void VerdictButton::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const bool is_current = result_.is_current();
  const QString note = is_current || result_.shown() == nullptr ? cost_
                       : result_.is_coming()                    ? tr("updating…")
                                                                : tr("out of date");
  const QString verdict = (prefix_ + ' ' + accessibleDescription()).trimmed();
  const QFont bold = scaled_font(font(), 1, is_current);
  const double note_width = note.isEmpty() ? 0 : fontMetrics().horizontalAdvance(note) + 12;
  const double text_width = std::min(QFontMetrics(bold).horizontalAdvance(verdict) + 2.0, width() - note_width - 60);
  const QRectF pill(10.5, 0.5, text_width + note_width + 38, height() - 1);
  painter.setPen(hasFocus() ? colours().accent : colours().line);
  painter.setBrush(colours().base);
  painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);

  const bool is_open = action_ == Advice::kNone || action_ == Advice::kTooClose;
  painter.setPen(Qt::NoPen);
  painter.setBrush(!is_current ? colours().line : is_open ? caution_colour() : good_colour());
  painter.drawEllipse(QPointF(pill.left() + 14, pill.center().y()), 4.5, 4.5);
  const QRectF words(pill.left() + 26, pill.top(), text_width, pill.height());
  painter.setPen(colours().quiet);
  put_text(painter, QRectF(words.right() + 10, pill.top(), note_width, pill.height()), note);
  painter.setFont(bold);
  painter.setPen(is_current ? colours().text : colours().quiet);
  put_text(painter, words, verdict);
}

}  // namespace rackcast::ui
