#include "ui/shell/platform_dialog.hpp"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

#include "hardware_db/support/files.hpp"
#include "simcore/documents/platform_export.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/shell/plan_document.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

void save_platform(QWidget* parent, const PlanDocument& document) {
  if (!document.problem().isEmpty()) throw InputError(document.problem().toStdString());
  const Plan& plan = document.plan();
  const std::vector<std::string> names = platform_names(plan);

  QDialog dialog(parent);
  dialog.setWindowTitle(QObject::tr("Export a SimGrid platform"));
  auto* candidate = new QComboBox;
  for (const std::string& name : names) candidate->addItem(qt(name));
  candidate->setAccessibleName(QObject::tr("Candidate"));
  auto* year = new QSpinBox;
  year->setRange(0, Horizon{plan.years.value_or(kDefaultYears)}.count());
  year->setSpecialValueText(QObject::tr("the first in service"));
  year->setAccessibleName(QObject::tr("Year"));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  auto* form = new QFormLayout(&dialog);
  form->addRow(QObject::tr("&Candidate"), candidate);
  form->addRow(QObject::tr("&Year"), year);
  form->addRow(buttons);
  if (dialog.exec() != QDialog::Accepted) return;

  const std::string text =
      export_platform(plan, document.base(), names.at(static_cast<std::size_t>(candidate->currentIndex())),
                      year->value() > 0 ? std::optional(year->value()) : std::nullopt);
  const QString path =
      choose_output_file(parent, dialog.windowTitle(), "platform.xml", QObject::tr("XML files (*.xml)"));
  if (!path.isEmpty()) write_file(path.toStdString(), text);
}

}  // namespace rackcast::ui
