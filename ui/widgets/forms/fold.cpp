#include "ui/widgets/forms/fold.hpp"

#include <QFrame>
#include <QToolButton>
#include <QVBoxLayout>
#include <QVariant>

#include "ui/widgets/forms/live_plan.hpp"
#include "ui/widgets/forms/plan_form.hpp"

namespace rackcast::ui {
namespace {

/// Counts the editors that have a value. A list counts once, whatever its items hold.
// NOLINTNEXTLINE(misc-no-recursion): the depth is that of the form's widgets
int count_set_editors(const QWidget* parent, LivePlan& plan) {
  int count = 0;
  for (const QWidget* child : parent->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    const QVariant says_itself = child->property(kIsSetProperty);
    const std::string path = path_of(child);
    if (says_itself.isValid()) {
      count += says_itself.toBool() ? 1 : 0;
    } else {
      count += path.empty() ? count_set_editors(child, plan) : static_cast<int>(plan.is_set(path));
    }
  }
  return count;
}

}  // namespace

Fold::Fold(const QString& title, QObject& memory, const QString& id)
    : title_(title), button_(new QToolButton), body_(new QWidget), column_(new QVBoxLayout(body_)) {
  button_->setObjectName("fold");
  button_->setAccessibleName(title);
  button_->setCheckable(true);
  button_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button_->setIconSize({10, 10});
  button_->setCursor(Qt::PointingHandCursor);
  button_->setStyleSheet(
      "QToolButton { border: 1px solid transparent; border-radius: 3px; padding: 2px 4px 2px 0; font-weight: 600; }"
      "QToolButton:focus, QToolButton:hover { border-color: palette(highlight); }");
  auto* rule = new QFrame;
  rule->setFixedHeight(1);
  rule->setStyleSheet("background: rgba(128, 138, 150, 90);");
  auto* heading = new QHBoxLayout;
  heading->addWidget(button_);
  heading->addWidget(rule, 1);
  column_->setContentsMargins({});
  column_->setSpacing(8);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 4, 0, 0);
  layout->setSpacing(4);
  layout->addLayout(heading);
  layout->addWidget(body_);

  const QByteArray key = "fold:" + id.toUtf8();
  const auto show = [this](bool on) {
    button_->setArrowType(on ? Qt::DownArrow : Qt::RightArrow);
    body_->setVisible(on);
  };
  button_->setChecked(memory.property(key).toBool());
  show(is_open());
  connect(button_, &QToolButton::toggled, &memory, [show, key, &memory](bool on) {
    memory.setProperty(key, on);
    show(on);
  });
}

bool Fold::is_open() const { return button_->isChecked(); }

void Fold::open() { button_->setChecked(true); }

void Fold::count_set_fields(LivePlan& plan) {
  const int count = count_set_editors(body_, plan);
  button_->setText(' ' + (count > 0 ? QObject::tr("%1 (%2 set)").arg(title_).arg(count) : title_));
}

}  // namespace rackcast::ui
