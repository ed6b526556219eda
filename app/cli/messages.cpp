#include "app/cli/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "app/cli/year_lines.hpp"
#include "hardware_db/support/os.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/reports/studies/progress_text.hpp"

namespace rackcast::cli {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

bool writes_json = false;

/// Writes with one call, so that lines from several processes do not mix. A failure has nowhere to be reported.
void write_message(std::string_view text) { (void)std::fwrite(text.data(), 1, text.size(), stderr); }

std::string json_line(const nlohmann::ordered_json& message) {
  return message.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

std::string json_line(const char* type, const char* key, const nlohmann::ordered_json& value) {
  return json_line({{"type", type}, {key, value}});
}

std::string year_message(const FinishedYear& year) {
  nlohmann::ordered_json message{{"type", "year"}};
  message.update(nlohmann::ordered_json::parse(to_json_text(year)));
  return json_line(message);
}

std::string interruption_line() {
  constexpr const char* kText = "stopped. No file is left half written.";
  if (writes_json) return json_line("interrupted", "text", kText);
  return fmt::format("{}rackcast: {}\n", os::errors_go_to_terminal() ? kEraseLine : "", kText);
}

}  // namespace

void set_up_messages(const std::vector<std::string_view>& arguments) {
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    const auto [flag, value] = split_once(*word, '=');
    if (flag == kMessagesFlag) writes_json = (*word == flag && word + 1 != arguments.end() ? word[1] : value) == "json";
  }
  // Never destroyed, because a signal can arrive while the program exits.
  static const auto* const line = new std::string(interruption_line());
  os::end_on_interruption(line->c_str());
}

bool messages_are_json() { return writes_json; }

void print_warnings(const std::vector<std::string>& warnings) {
  (void)std::fflush(stdout);
  for (const std::string& warning : warnings)
    write_message(writes_json ? json_line("warning", "text", warning) : "warning: " + printable(warning) + '\n');
}

void print_error(std::string_view text) {
  write_message(writes_json ? json_line("error", "text", text) : fmt::format("rackcast: {}\n", text));
}

void print_done(int status) {
  if (writes_json) write_message(json_line("done", "status", status));
}

ProgressReporter::ProgressReporter(bool as_lines)
    : as_lines_(as_lines), draws_bar_(!writes_json && !as_lines && os::errors_go_to_terminal()) {
  show(0, {});
}

ProgressReporter::~ProgressReporter() { erase_bar(); }

Progress ProgressReporter::callback() {
  if (!writes_json && !as_lines_ && !draws_bar_) return {};
  return with_stages([this](double share, const Stage& stage) { show(share, stage); });
}

YearListener ProgressReporter::year_listener() {
  if (writes_json) return [](const FinishedYear& year) { write_message(year_message(year)); };
  if (!draws_bar_) return {};
  return [this](const FinishedYear& year) {
    write_message(kEraseLine + year_lines(year));
    draw_bar();
  };
}

void ProgressReporter::finish() {
  show(1, shown_stage_);
  erase_bar();
}

void ProgressReporter::erase_bar() {
  if (draws_bar_) write_message(kEraseLine);
  draws_bar_ = false;
}

void ProgressReporter::show(double share, const Stage& stage) {
  const int percent = std::max(shown_percent_, static_cast<int>(100 * share));
  const bool has_advanced = percent > shown_percent_;
  if (!has_advanced && stage == shown_stage_) return;
  shown_percent_ = percent;
  shown_stage_ = stage;
  if (writes_json) {
    write_message(json_line(
        {{"type", "progress"}, {"percent", percent}, {"stage", stage_key(stage.kind)}, {"text", stage_text(stage)}}));
  } else if (as_lines_ && has_advanced) {
    write_message(fmt::format("progress {}\n", percent));
  } else if (draws_bar_) {
    draw_bar();
  }
}

void ProgressReporter::draw_bar() const {
  constexpr int kBarWidth = 40;
  const std::string filled(static_cast<std::size_t>(shown_percent_ * kBarWidth / 100), '#');
  write_message(
      fmt::format("{}[{:<{}}] {:3}% {}", kEraseLine, filled, kBarWidth, shown_percent_, stage_text(shown_stage_)));
}

}  // namespace rackcast::cli
