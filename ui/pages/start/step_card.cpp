#include "ui/pages/start/step_card.hpp"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include "ui/widgets/status_colours.hpp"

namespace rackcast::ui {
StepCard::StepCard(const QString& title) : header_(new QHBoxLayout), layout_(new QVBoxLayout(this)) {
  QLabel* heading = make_label(title);
  heading->setWordWrap(false);
  heading->setFont(scaled_font(font(), 1.15, true));
  header_->addWidget(heading);
  header_->addStretch();
  layout_->setContentsMargins(14, 10, 14, 12);
  layout_->setSpacing(8);
  layout_->addLayout(header_);
}

void StepCard::add_link(const QString& text, const std::function<void()>& action) {
  header_->addWidget(text_link(text, action));
}

QVBoxLayout* StepCard::fresh_column() {
  if (body_ != nullptr) {
    layout_->removeWidget(body_);
    body_->hide();
    body_->deleteLater();  // this may be running in a slot of one of its buttons
  }
  body_ = new QWidget;
  auto* column = new QVBoxLayout(body_);
  column->setContentsMargins({});
  column->setSpacing(7);
  layout_->addWidget(body_, 1);
  return column;
}

void StepCard::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(colours().line);
  painter.setBrush(colours().base);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

QVBoxLayout* add_step_card(QVBoxLayout* cards, const QString& title, int stretch) {
  auto* card = new StepCard(title);
  cards->addWidget(card, stretch);
  return card->fresh_column();
}

QWidget* card_figures(const std::vector<CardFigure>& figures) {
  auto* row = new QWidget;
  auto* grid = new QGridLayout(row);
  grid->setContentsMargins(0, 0, 0, 8);
  grid->setVerticalSpacing(0);
  int column = 0;
  for (const CardFigure& figure : figures) {
    QLabel* value = make_label(figure.value);
    value->setWordWrap(false);
    value->setFont(scaled_font(row->font(), 1.6, true));
    value->setAccessibleName(figure.caption);
    grid->addWidget(value, 0, column);
    grid->addWidget(make_label(figure.caption, Tone::kQuiet), 1, column, Qt::AlignTop);
    grid->setColumnStretch(column++, 1);
  }
  row->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  return row;
}

}  // namespace rackcast::ui
