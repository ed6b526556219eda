#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "ui/widgets/text_link.hpp"

class QHBoxLayout;
class QVBoxLayout;

namespace rackcast::ui {

/// A titled panel on the start page or on a step's first page.
class StepCard : public QWidget {
 public:
  explicit StepCard(const QString& title);

  /// Puts a link beside the title.
  void add_link(const QString& text, const std::function<void()>& action);
  /// Empties the card below its title, and returns the column to fill.
  QVBoxLayout* fresh_column();

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QHBoxLayout* header_;
  QVBoxLayout* layout_;
  QWidget* body_ = nullptr;
};

/// Adds a card to a column of cards, and returns the column inside it.
QVBoxLayout* add_step_card(QVBoxLayout* cards, const QString& title, int stretch = 0);

struct CardFigure {
  QString value, caption;
};
/// Returns a row of large figures above their captions. Each figure's label has its caption as its accessible name.
[[nodiscard]] QWidget* card_figures(const std::vector<CardFigure>& figures);

}  // namespace rackcast::ui
