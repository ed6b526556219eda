#include "ui/pages/tools/new_gpu_form.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "hardware_db/catalog/entry_reader.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {

NewGpuForm::NewGpuForm(PlanDocument& document, const std::string& similar, QWidget* parent)
    : QDialog(parent),
      document_(document),
      currency_(document.plan().currency.value_or(kDefaultCurrency)),
      name_(new QLineEdit),
      source_(new QLineEdit),
      similar_(new QComboBox),
      server_(new QComboBox),
      error_(make_label({}, Tone::kFault)) {
  setWindowTitle(tr("Add a GPU"));
  setMinimumWidth(520);
  error_->setObjectName("new_gpu_error");
  source_->setPlaceholderText(tr("such as a datasheet or a quote"));
  for (const std::string& id : document.catalog().gpus.ids()) similar_->addItem(qt(id));
  similar_->setCurrentText(qt(similar));
  auto* rows = new QFormLayout;
  const auto add_row = [rows](const QString& label, QWidget* widget) {
    widget->setAccessibleName(label);
    rows->addRow(label, widget);
  };
  add_row(tr("Name of the GPU"), name_);
  add_row(tr("Most similar GPU"), similar_);
  add_number(rows, tr("Memory (GB)"), &NewGpu::memory_gb, "GB");
  add_number(rows, tr("Memory bandwidth (GB/s)"), &NewGpu::bandwidth_gbs, "GB/s");
  add_number(rows, tr("Dense BF16 (TFLOPS)"), &NewGpu::tensor_tflops, "TFLOPS");
  add_number(rows, tr("FP32 (TFLOPS)"), &NewGpu::fp32_tflops, "TFLOPS");
  add_number(rows, tr("FP64 (TFLOPS)"), &NewGpu::fp64_tflops, "TFLOPS");
  add_number(rows, tr("Power (W)"), &NewGpu::power_w, "W");
  add_number(rows, tr("Price per GPU (%1)").arg(qt(currency_)), &NewGpu::price, "");
  add_row(tr("Most similar server"), server_);
  add_number(rows, tr("Price per server (%1)").arg(qt(currency_)), &NewGpu::server_price, "");
  add_row(tr("Source"), source_);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* add = buttons->addButton(tr("Add this GPU"), QDialogButtonBox::AcceptRole);
  add->setObjectName("primary");
  add->setDefault(true);
  auto* column = new QVBoxLayout(this);
  column->setSpacing(10);
  column->setSizeConstraint(QLayout::SetMinimumSize);
  column->addWidget(
      make_label(tr("The links, the form factor and every empty field are copied from the similar GPU. FP8 and FP4 "
                    "change in proportion to BF16. Prices are without tax."),
                 Tone::kQuiet));
  column->addLayout(rows);
  column->addWidget(error_);
  column->addWidget(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &NewGpuForm::add_gpu);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(similar_, &QComboBox::currentIndexChanged, this, &NewGpuForm::offer_servers);
  offer_servers();
}

void NewGpuForm::add_number(QFormLayout* rows, const QString& label, std::optional<double> NewGpu::* member,
                            const std::string& unit) {
  auto* box = new QLineEdit;
  box->setAccessibleName(label);
  box->setMinimumWidth(300);
  rows->addRow(label, box);
  numbers_.push_back({member, unit, box});
}

void NewGpuForm::offer_servers() {
  const Catalog& catalog = document_.catalog();
  const std::string similar = similar_->currentText().toStdString();
  server_->clear();
  const Server* usual = usual_server(similar, catalog);
  if (usual == nullptr) server_->addItem(tr("A host that is priced apart"));
  for (const std::string& id : servers_sold_with(similar, catalog)) {
    const Server& server = catalog.servers.at(id);
    server_->addItem(tr("%1, %2 GPUs").arg(qt(server.name)).arg(server.gpu_count.count()), qt(id));
  }
  if (usual != nullptr) server_->setCurrentIndex(server_->findData(qt(usual->id)));
  server_->setEnabled(server_->count() > 1);
  show_copied_values();
}

void NewGpuForm::show_copied_values() {
  const Catalog& catalog = document_.catalog();
  const Gpu& gpu = catalog.gpus.at(similar_->currentText().toStdString());
  const NewGpu copied{.memory_gb = gpu.vram_gb.value(),
                      .bandwidth_gbs = gpu.memory_gbs.value(),
                      .power_w = gpu.tdp_w.value(),
                      .tensor_tflops = gpu.tensor_tflops.value(),
                      .fp32_tflops = gpu.fp32_tflops.value(),
                      .fp64_tflops = gpu.fp64_tflops.value(),
                      .price = std::round(catalog.convert(gpu.price, currency_).value())};
  for (const NumberRow& row : numbers_) {
    const std::optional<double> value = copied.*row.member;
    row.box->setPlaceholderText(value ? locale().toString(*value, 'g', 9) : tr("follows the price of its GPUs"));
  }
}

NewGpu NewGpuForm::typed_gpu() const {
  NewGpu gpu{.name = name_->text().simplified().toStdString(),
             .similar = similar_->currentText().toStdString(),
             .currency = currency_};
  gpu.provenance.as_of = today();
  if (const QString source = source_->text().trimmed(); !source.isEmpty()) gpu.provenance.source = source.toStdString();
  if (server_->currentData().isValid()) gpu.server = server_->currentData().toString().toStdString();
  for (const NumberRow& row : numbers_) {
    if (row.box->text().trimmed().isEmpty()) continue;
    try {
      const double number = typed_number(row.box->text(), locale(), row.unit, currency_);
      if (number <= 0) throw InputError(tr("give a number above 0, or leave the field empty.").toStdString());
      gpu.*row.member = number;
    } catch (const InputError& error) {
      row.box->setFocus();
      throw InputError(row.box->accessibleName().toStdString(), error.what());
    }
  }
  return gpu;
}

void NewGpuForm::add_gpu() {
  try {
    const NewGpu gpu = typed_gpu();
    const std::vector<CatalogEntry> entries = new_gpu_entries(gpu, document_.catalog());
    Q_EMIT adding(gpu.name);
    document_.restructure([&](Plan& plan) { put_entries(plan.catalog, entries); });
    accept();
  } catch (const InputError& error) {
    const QString problem = for_window(error.what());
    show_text(error_, with_capital(problem));
  }
}

}  // namespace rackcast::ui
