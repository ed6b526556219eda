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

class FormWatcher;
class LivePlan;

struct Range {
  double least = 0;
  double most = 1e9;
};

/// Says how a number is shown and typed.
struct NumberFormat {
  /// A percentage is a fraction to the program, as is its range.
  enum class Kind : std::uint8_t { kPlain, kWhole, kPercentage, kMoney };

  Range range;
  Kind kind = Kind::kPlain;
  std::string unit;      ///< for money, what the price is for, such as "kWh"
  std::string currency;  ///< by default the plan's
};

/// A widget with this property says itself whether it holds a value, for the count in a fold's heading.
inline constexpr const char* kIsSetProperty = "is_set";

/// The entries of a drop-down list: each id as the plan holds it, with the label that the user sees.
using Choices = std::vector<std::pair<std::string, QString>>;
[[nodiscard]] Choices plain_choices(const std::vector<std::string>& ids);
template <typename Record>
[[nodiscard]] Choices named_choices(const Table<Record>& table) {
  Choices choices;
  for (const Record& record : table.records) choices.emplace_back(record.id, QString::fromStdString(record.name));
  return choices;
}

/// What a grid has besides its cells. Each vector is empty, or has an entry for each row.
struct GridExtras {
  QString item_name;              ///< see `cell_name`
  std::vector<QWidget*> buttons;  ///< placed after the row's cells; may be null
  std::vector<QWidget*> panels;   ///< placed beneath the row; may be null
  std::string path;               ///< of the list in the plan, if it is one
  std::size_t first_index = 0;    ///< the place in the list of the first row
};

/// Builds a column of widgets that each edit one value. FieldForm uses it for the keys of a plan. For other values,
/// give a widget an accessor `field`: a function from a plan to a reference to the value, as `at` and `outside` make.
/// `unset` is the text that an optional value shows while it is left out.
class PlanForm {
 public:
  PlanForm(PlanDocument& document, QVBoxLayout* column) : document_(document), column_(column) {}

  [[nodiscard]] const Catalog& catalog() const { return document_.catalog(); }
  /// Returns the form's own copy of the plan, as it was when the form was built.
  [[nodiscard]] Plan& shown_plan() { return shown_; }

  /// Starts a new group of labelled rows.
  void section(const QString& title, const QString& explanation = {});
  void row(const QString& label, QWidget* widget);
  void add(QWidget* widget);
  /// Adds a closed fold with what `fill` adds to this form. Its title, by default "Advanced", counts the fields that
  /// are set. The document remembers under `id` whether it is open.
  void advanced(const QString& id, const std::function<void()>& fill, const QString& title = {});
  [[nodiscard]] bool is_in_fold() const { return is_in_fold_; }
  /// Calls `update` now, and after each edit of the plan for as long as `widget` exists.
  void follow(QWidget* widget, std::function<void(LivePlan&)> update);

  template <typename Accessor>
  [[nodiscard]] QWidget* number(Accessor field, const Range& range, const QString& unset = {}) {
    using Value = std::remove_cvref_t<decltype(field(shown_))>;
    constexpr bool kWhole = std::is_same_v<Value, int> || std::is_same_v<Value, std::optional<int>>;
    return number_box(field(shown_), range, kWhole, unset, [field](Plan& plan, std::optional<double> value) {
      field(plan) = value ? Value(static_cast<std::conditional_t<kWhole, int, double>>(*value)) : Value{};
    });
  }

  /// Edits a fraction as a percentage, or an amount of money, as `format` says.
  template <typename Accessor>
  [[nodiscard]] QWidget* amount(Accessor field, const NumberFormat& format, const QString& unset = {}) {
    using Value = std::remove_cvref_t<decltype(field(shown_))>;
    return amount_box(field(shown_), format, unset, [field](Plan& plan, std::optional<double> value) {
      field(plan) = value ? Value(value.value_or(0)) : Value{};
    });
  }

  template <typename Accessor>
  [[nodiscard]] QWidget* choice(Accessor field, const Choices& choices, const QString& unset = {}) {
    return choice_box(std::optional<std::string>(field(shown_)).value_or(""), choices, unset, setter_of(field));
  }

  template <typename Accessor>
  [[nodiscard]] QWidget* text(Accessor field, const QString& unset = {}) {
    return text_box(std::optional<std::string>(field(shown_)).value_or(""), unset, setter_of(field));
  }

  template <typename Accessor>
  [[nodiscard]] QWidget* flag(Accessor field, const QString& label) {
    return check_box(field(shown_), label, [field](Plan& plan, bool value) { field(plan) = value; });
  }

  /// Adds a row of widgets for each item of a list, with buttons to add `fresh` and to remove all but `fewest` items.
  /// `cells` makes one row, given a field that leads to its item.
  template <typename Accessor, typename Item, typename Cells>
  void list(Accessor field, const QStringList& headings, const QString& add_label, const Item& fresh,
            std::size_t fewest, Cells cells) {
    std::vector<std::vector<QWidget*>> rows;
    rows.reserve(field(shown_).size());
    for (std::size_t index = 0; index < field(shown_).size(); ++index) {
      rows.push_back(cells([field, index](Plan& plan) -> Item& { return field(plan).at(index); }));
    }
    grid(headings, rows, rows.size() > fewest, [field](Plan& plan, std::size_t index) {
      field(plan).erase(field(plan).begin() + static_cast<std::ptrdiff_t>(index));
    });
    add_button(add_label, [field, fresh](Plan& plan) { field(plan).push_back(fresh); });
  }

  // The same widgets, for values that a function must convert or store.
  using SetText = std::function<void(Plan&, const std::string&)>;
  [[nodiscard]] QWidget* number_box(std::optional<double> value, const Range& range, bool whole, const QString& unset,
                                    const std::function<void(Plan&, std::optional<double>)>& set,
                                    const std::string& unit = {});
  [[nodiscard]] QWidget* amount_box(std::optional<double> value, const NumberFormat& format, const QString& unset,
                                    const std::function<void(Plan&, std::optional<double>)>& set);
  [[nodiscard]] QWidget* multi_choice_box(const std::vector<std::string>& values, const Choices& choices,
                                          const QString& unset,
                                          const std::function<void(Plan&, const std::vector<std::string>&)>& set);
  /// Pass `restructures` if other widgets depend on the choice, so that a change rebuilds the forms.
  [[nodiscard]] QWidget* choice_box(const std::string& value, const Choices& choices, const QString& unset,
                                    const SetText& set, bool restructures = false);
  [[nodiscard]] QWidget* text_box(const std::string& value, const QString& unset, const SetText& set);
  [[nodiscard]] QWidget* check_box(bool value, const QString& label, const std::function<void(Plan&, bool)>& set);
  /// Returns a widget that shows the plan's Slurm folder, with a button to choose or clear it.
  [[nodiscard]] QWidget* slurm_folder();

  using RemoveRow = std::function<void(Plan&, std::size_t)>;
  /// Adds a grid of widgets under column headings. Unless `remove` is empty, each row has a button that calls it.
  void grid(const QStringList& headings, const std::vector<std::vector<QWidget*>>& rows, bool removable,
            const RemoveRow& remove, const GridExtras& extras = {});
  /// Adds a button that makes a change to the plan and rebuilds the forms. `path` names the key that it sets.
  void add_button(const QString& label, const PlanDocument::Edit& change, const std::string& path = {});

 private:
  template <typename Accessor>
  static SetText setter_of(Accessor field) {
    return [field](Plan& plan, const std::string& value) {
      using Value = std::remove_cvref_t<decltype(field(plan))>;
      field(plan) = value.empty() ? Value{} : Value(value);
    };
  }

  PlanDocument& document_;
  QVBoxLayout* column_;
  QFormLayout* rows_ = nullptr;
  FormWatcher* watcher_ = nullptr;
  bool is_in_fold_ = false;
  Plan shown_ = document_.plan();  // a copy, because fields need a plan that is not constant
};

/// Returns the field that follows a chain of members, as in `at(&Plan::site, &SiteSpec::pue)`. `first` may be a field.
template <typename First, typename... Members>
[[nodiscard]] auto at(First first, Members... members) {
  return [=](Plan& plan) -> auto& { return (std::invoke(first, plan).*....*members); };
}

/// Returns a field that leads to a value outside the plan.
template <typename Value>
[[nodiscard]] auto outside(Value& value) {
  return [&value](Plan&) -> Value& { return value; };
}

/// Returns the accessible name of a cell in a list, such as "Nodes 2" or, with an item's name, "Year of budget 2".
[[nodiscard]] QString cell_name(const QString& heading, const QString& item_name, std::size_t index);

/// Has `build` run when the document is restructured, and when the page comes into view after edits elsewhere, because
/// several pages may show one key.
void rebuild_with_plan(PlanDocument& document, QWidget* page, const std::function<void()>& build);

/// Returns a highlighted button for a page's main action.
[[nodiscard]] QWidget* primary_button(const QString& label, const std::function<void()>& action);

/// Fills `page` with two scrolling columns, and returns them.
[[nodiscard]] std::pair<QScrollArea*, QScrollArea*> make_columns(QWidget* page, int left_stretch = 1,
                                                                 int right_stretch = 1);

/// Returns a row of buttons, given the label and action of each.
[[nodiscard]] QWidget* button_row(const std::vector<std::pair<QString, std::function<void()>>>& buttons);

}  // namespace rackcast::ui
