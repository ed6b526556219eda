#pragma once

#include <QString>
#include <functional>
#include <optional>
#include <type_traits>

#include "ui/shell/plan_document.hpp"

class QFormLayout;
class QScrollArea;
class QVBoxLayout;
class QWidget;

namespace rackcast::ui {

struct Range {
  double least = 0;
  double most = 1e9;
};

/// An id as the plan holds it, and what the user sees.
using Choices = std::vector<std::pair<std::string, QString>>;
[[nodiscard]] Choices plain_choices(const std::vector<std::string>& ids);
template <typename Record>
[[nodiscard]] Choices named_choices(const Table<Record>& table) {
  Choices choices;
  for (const Record& record : table.records) choices.emplace_back(record.id, QString::fromStdString(record.name));
  return choices;
}

[[nodiscard]] std::vector<std::string> items_of(const std::string& text);
[[nodiscard]] std::string with_commas(const std::vector<std::string>& items);

/// Builds a column of widgets that each edit one value of the plan. A widget is given a `field`: a function from a plan
/// to a reference into it. `unset` is what an optional value shows while the plan leaves it out.
class PlanForm {
 public:
  PlanForm(PlanDocument& document, QVBoxLayout* column) : document_(document), column_(column) {}

  [[nodiscard]] const Catalog& catalog() const { return document_.catalog(); }

  /// Starts a new group of labelled rows.
  void section(const QString& title, const QString& explanation = {});
  void row(const QString& label, QWidget* widget);
  void add(QWidget* widget);

  template <typename Field>
  [[nodiscard]] QWidget* number(Field field, const Range& range, const QString& unset = {}) {
    using Value = std::remove_cvref_t<decltype(field(shown_))>;
    constexpr bool kWhole = std::is_same_v<Value, int> || std::is_same_v<Value, std::optional<int>>;
    return number_box(field(shown_), range, kWhole, unset, [field](Plan& plan, std::optional<double> value) {
      field(plan) = value ? Value(static_cast<std::conditional_t<kWhole, int, double>>(*value)) : Value{};
    });
  }

  template <typename Field>
  [[nodiscard]] QWidget* choice(Field field, const Choices& choices, const QString& unset = {}) {
    return choice_box(std::optional<std::string>(field(shown_)).value_or(""), choices, unset, setter_of(field));
  }

  template <typename Field>
  [[nodiscard]] QWidget* text(Field field, const QString& unset = {}) {
    return text_box(std::optional<std::string>(field(shown_)).value_or(""), unset, setter_of(field));
  }

  template <typename Field>
  [[nodiscard]] QWidget* flag(Field field, const QString& label) {
    return check_box(field(shown_), label, [field](Plan& plan, bool value) { field(plan) = value; });
  }

  /// A list of words, with commas between them.
  template <typename Field>
  [[nodiscard]] QWidget* words(Field field, const QString& unset) {
    return text_box(with_commas(field(shown_)), unset,
                    [field](Plan& plan, const std::string& text) { field(plan) = items_of(text); });
  }

  /// A row of widgets for each item of a list, with buttons to add `fresh` and to remove all but `fewest`. `cells` gets
  /// a field that leads to its item. With no `add_label` there are no buttons.
  template <typename Field, typename Item, typename Cells>
  void list(Field field, const QStringList& headings, const QString& add_label, const Item& fresh, std::size_t fewest,
            Cells cells) {
    std::vector<std::vector<QWidget*>> rows;
    rows.reserve(field(shown_).size());
    for (std::size_t index = 0; index < field(shown_).size(); ++index) {
      rows.push_back(cells([field, index](Plan& plan) -> Item& { return field(plan).at(index); }));
    }
    grid(
        headings, rows, add_label, rows.size() > fewest, [field, fresh](Plan& plan) { field(plan).push_back(fresh); },
        [field](Plan& plan, std::size_t index) {
          field(plan).erase(field(plan).begin() + static_cast<std::ptrdiff_t>(index));
        });
  }

  // The same widgets, for values that need translating on their way to the plan.
  using SetText = std::function<void(Plan&, const std::string&)>;
  [[nodiscard]] QWidget* number_box(std::optional<double> value, const Range& range, bool whole, const QString& unset,
                                    const std::function<void(Plan&, std::optional<double>)>& set);
  /// With `restructures`, other widgets depend on the choice and the forms are built anew.
  [[nodiscard]] QWidget* choice_box(const std::string& value, const Choices& choices, const QString& unset,
                                    const SetText& set, bool restructures = false);
  [[nodiscard]] QWidget* text_box(const std::string& value, const QString& unset, const SetText& set);
  [[nodiscard]] QWidget* check_box(bool value, const QString& label, const std::function<void(Plan&, bool)>& set);
  /// The plan's Slurm folder, with buttons to choose and to clear it.
  [[nodiscard]] QWidget* slurm_folder();

 private:
  template <typename Field>
  static SetText setter_of(Field field) {
    return [field](Plan& plan, const std::string& value) {
      using Value = std::remove_cvref_t<decltype(field(plan))>;
      field(plan) = value.empty() ? Value{} : Value(value);
    };
  }
  void grid(const QStringList& headings, const std::vector<std::vector<QWidget*>>& rows, const QString& add_label,
            bool removable, const PlanDocument::Edit& append, const std::function<void(Plan&, std::size_t)>& remove);

  PlanDocument& document_;
  QVBoxLayout* column_;
  QFormLayout* rows_ = nullptr;
  Plan shown_ = document_.plan();  // fields take a plan that they may change, so they read a copy
};

/// The field that follows `members` from the plan: `at(&Plan::site, &SiteSpec::pue)`. It may also start from a field.
template <typename First, typename... Members>
[[nodiscard]] auto at(First first, Members... members) {
  return [=](Plan& plan) -> auto& { return (std::invoke(first, plan).*....*members); };
}

/// A field that leads to a value outside the plan.
template <typename Value>
[[nodiscard]] auto outside(Value& value) {
  return [&value](Plan&) -> Value& { return value; };
}

/// The next thing to do on a page.
[[nodiscard]] QWidget* primary_button(const QString& label, const std::function<void()>& action);

/// Two scrolling columns that fill `page`.
[[nodiscard]] std::pair<QScrollArea*, QScrollArea*> make_columns(QWidget* page, int left_stretch = 1,
                                                                 int right_stretch = 1);

/// Buttons side by side, each with what it does.
[[nodiscard]] QWidget* button_row(const std::vector<std::pair<QString, std::function<void()>>>& buttons);

}  // namespace rackcast::ui
