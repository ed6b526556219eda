#include "messages.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cwchar>
#include <iomanip>
#include <iostream>
#include <locale>
#include <sstream>
#include <string_view>

namespace probe {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

/// Returns the text as a JSON string. Control characters are escaped, and bytes that are not UTF-8 become "?".
std::string quoted_message(const std::string& text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(std::locale::classic());
  std::ostringstream out;
  out << '"' << std::hex << std::setfill('0');
  for (std::size_t at = 0; at < text.size();) {
    std::mbstate_t state{};
    const auto length = static_cast<std::size_t>(utf8.length(state, &text[at], text.data() + text.size(), 1));
    const int byte = static_cast<unsigned char>(text[at]);
    if (byte < ' ' || byte == '"' || byte == '\\') {
      out << "\\u" << std::setw(4) << byte;
    } else {
      out << (length == 0 ? "?" : text.substr(at, length));
    }
    at += std::max<std::size_t>(length, 1);
  }
  return out.str() + '"';
}

void write_json_line(const std::string& type, const std::string& members) {
  std::cerr << R"({"type":")" + type + "\"," + members + "}\n";
}

void report_interruption(int signal) {
  constexpr std::string_view kLine = "{\"type\":\"interrupted\",\"text\":\"stopped. No file is left half written.\"}\n";
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, kLine.data(), kLine.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Messages::Messages(const std::vector<std::string>& arguments) : terminal_(isatty(STDERR_FILENO) != 0) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].rfind("--messages=", 0) == 0) json_ = arguments[i] == "--messages=json";
    if (arguments[i] == "--messages" && i + 1 < arguments.size()) json_ = arguments[i + 1] == "json";
  }
  if (!json_) return;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, report_interruption) == SIG_IGN) std::signal(signal, SIG_IGN);  // as nohup asks
  }
}

void Messages::progress(double share, const std::string& activity) const {
  const std::string percent = std::to_string(static_cast<int>(100 * share));
  if (json_) return write_json_line("progress", "\"percent\":" + percent + ",\"text\":" + quoted_message(activity));
  std::cerr << (terminal_ ? kEraseLine : "") << percent << "% " << activity << (terminal_ ? "" : "\n");
}

void Messages::end_progress() const {
  if (terminal_ && !json_) std::cerr << kEraseLine;
}

void Messages::info(const std::string& text) const {
  if (json_) return write_json_line("info", "\"text\":" + quoted_message(text));
  std::cerr << text;
}

void Messages::error(const std::string& text) const {
  if (json_) return write_json_line("error", "\"text\":" + quoted_message(text));
  std::cerr << "rackcast-probe: " << text << '\n';
}

void Messages::done(int status) const {
  if (json_) write_json_line("done", "\"status\":" + std::to_string(status));
}

}  // namespace probe
