#pragma once

#include <QDoubleSpinBox>
#include <QTimer>
#include <functional>
#include <optional>

#include "ui/widgets/forms/plan_form.hpp"

namespace rackcast::ui {

/// Writes a value in the user's locale with its digits grouped, to as many digits as a default deserves.
[[nodiscard]] QString rounded_text(double value);

/// Sets an empty box in italics, which tell its default from a value of the user's.
void show_default_in_italics(QLineEdit& box);

/// Reads a typed number, whatever its range. A percentage stays one. Throws InputError.
[[nodiscard]] double typed_amount(const QString& text, const NumberFormat& format, const QLocale& locale);

/// A box for one number, amount of money or percentage, which shows its currency or percent sign after the digits. An
/// optional one is empty while it is unset. Text that is not a valid value never becomes one: the box then says why,
/// and reports the value that it had before the edit.
class NumberBox : public QDoubleSpinBox {
 public:
  /// The document gives the currency.
  NumberBox(std::optional<double> number, const NumberFormat& format, const QString& unset,
            const PlanDocument& document);

  /// Has `report` called with each new value, in which a percentage is a fraction.
  void on_change(std::function<void(std::optional<double>)> report) { report_ = std::move(report); }
  /// Sets what the box shows while it is empty.
  void show_default(const QString& words);
  void show_default(double number);

  [[nodiscard]] QString textFromValue(double value) const override;
  [[nodiscard]] double valueFromText(const QString& text) const override;
  QValidator::State validate(QString& text, int& position) const override;
  void fixup(QString& /*text*/) const override {}  // dropping a stray group separator would turn 1,5 into 15

 protected:
  void wheelEvent(QWheelEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Reading {
    std::optional<double> value;  ///< as the box shows it; absent if the text is not a valid value
    QString problem;
  };

  [[nodiscard]] Reading read(const QString& text) const;
  [[nodiscard]] std::string currency() const;
  [[nodiscard]] QString unit_text() const;
  [[nodiscard]] QString rule() const;
  [[nodiscard]] double shown(double number) const;
  void take_text();
  void take_value(double value);
  void finish_typing();
  void show_problem(const QString& problem);

  NumberFormat format_;
  bool optional_;
  const PlanDocument& document_;
  std::function<void(std::optional<double>)> report_;
  double reported_ = 0;
  std::optional<double> before_typing_;  ///< the value before the edit that is under way
  QString problem_;                      ///< the message that this box last showed
  QTimer problem_delay_;
};

}  // namespace rackcast::ui
