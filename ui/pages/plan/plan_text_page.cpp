#include "ui/pages/plan/plan_text_page.hpp"

#include <QFileInfo>
#include <QLabel>
#include <QPlainTextEdit>
#include <QVBoxLayout>

#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

std::filesystem::path folder_of(const PlanDocument& document) {
  return document.path().isEmpty() ? "" : QFileInfo(document.path()).absolutePath().toStdString();
}

}  // namespace

PlanTextPage::PlanTextPage(PlanDocument& document)
    : document_(document), editor_(new QPlainTextEdit), error_(make_label({}, Tone::kError)) {
  editor_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  editor_->setAccessibleName(tr("The plan as JSON"));
  editor_->setTabChangesFocus(true);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(14, 10, 14, 10);
  layout->addWidget(make_label(
      tr("This is the plan as it is saved. Changes take effect as soon as the text is a valid plan."), Tone::kQuiet));
  layout->addWidget(editor_, 1);
  layout->addWidget(error_);
  connect(editor_, &QPlainTextEdit::textChanged, this, &PlanTextPage::take_text);
  connect(&document, &PlanDocument::changed, this, [this, refresh = when_shown(this, [this] { show_plan(); })] {
    if (taking_) return;
    show_text(error_, {});
    refresh();
  });
  connect(&document, &PlanDocument::saved, this, [this] {
    if (!has_draft()) show_plan();  // its paths are now relative to another folder
  });
}

bool PlanTextPage::has_draft() const { return !error_->text().isEmpty(); }

void PlanTextPage::show_plan() {
  const QSignalBlocker quiet(editor_);
  editor_->setPlainText(qt(to_json_text(document_.plan(), folder_of(document_))));
  show_text(error_, {});
}

void PlanTextPage::take_text() {
  try {
    Plan typed = parse_plan(editor_->toPlainText().toStdString(), "The text", folder_of(document_), document_.base());
    show_text(error_, {});
    taking_ = true;
    document_.replace(std::move(typed), editor_);
    taking_ = false;
  } catch (const InputError& error) {
    show_text(error_, error.what());
  }
}

}  // namespace rackcast::ui
