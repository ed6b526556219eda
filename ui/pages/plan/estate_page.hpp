#pragma once

#include <QWidget>

#include "ui/widgets/forms/field_form.hpp"

class QLabel;
class QScrollArea;

namespace rackcast::ui {

/// Edits the hardware that the site has today, beside its totals and drawings, and fills it from Slurm's files.
class EstatePage : public QWidget {
  Q_OBJECT

 public:
  explicit EstatePage(PlanDocument& document);

  /// Fills the estate from slurm.conf, saved scontrol output or their folder, as one undo step. What the user has
  /// corrected stays. An error shows on the page, and leaves the plan unchanged.
  void import(const std::filesystem::path& folder_or_file);

 private:
  /// What the last import or removal has to say. Undoing it withdraws that.
  struct Notice {
    QString heading;
    std::vector<std::string> notes;
    int undo_index = 0;
    std::optional<std::filesystem::path> rules;  ///< the files from which the plan could take its scheduling rules
    std::function<void(Plan&)> take_slurms;      ///< set if the plan kept values that differ from Slurm's
  };

  [[nodiscard]] QWidget* actions();
  void remove();
  void add_notice(PlanForm& form);
  void build_form();
  void show_totals();

  PlanDocument& document_;
  QLabel* error_;
  QLabel* totals_;
  QLabel* limits_;
  QScrollArea* form_;
  QScrollArea* outline_;
  std::optional<Notice> notice_;
  OpenRows open_{[this] { build_form(); }};
  std::size_t drawn_year_ = 0;
};

}  // namespace rackcast::ui
