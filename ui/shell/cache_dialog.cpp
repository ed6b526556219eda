#include "ui/shell/cache_dialog.hpp"

#include <QMessageBox>
#include <QPushButton>

#include "simcore/reports/studies/cache_text.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

void show_cache_dialog(QWidget* parent) {
  const CacheFolder cache(user_cache_folder());
  QMessageBox box(QMessageBox::NoIcon, QObject::tr("Replay cache"), qt(describe_cache(cache)), QMessageBox::Close,
                  parent);
  box.setTextFormat(Qt::PlainText);
  box.setInformativeText(
      QObject::tr("Rackcast keeps replays and results there, so that it need not calculate them again. Only you can "
                  "read them. Clearing the cache changes no plan and no result."));
  const QPushButton* clear = box.addButton(QObject::tr("Clear the cache"), QMessageBox::ActionRole);
  box.setDefaultButton(QMessageBox::Close);
  box.exec();
  if (box.clickedButton() == clear) cache.clear();
}

}  // namespace rackcast::ui
