#include <fmt/core.h>

#include "app/cli/manual.hpp"
#include "app/cli/messages.hpp"
#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"

namespace rackcast::cli {
namespace {

std::string roff(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c == '.' && (safe.empty() || safe.back() == '\n')) safe += "\\&";
    switch (c) {
      case '-': safe += "\\-"; break;
      case '\\': safe += "\\e"; break;
      case '\'': safe += "\\(aq"; break;
      case '"': safe += "\\(dq"; break;
      default: safe += c;
    }
  }
  return safe;
}

// NOLINTNEXTLINE(misc-no-recursion): commands nest two deep
void add_section(const CommandHelp& command, const std::string& words, std::string& page) {
  std::string usage = words;
  std::string options;
  for (const OptionHelp& option : command.options) {
    if (option.name == "--help" || option.name == kMessagesFlag) continue;  // see COMMON OPTIONS
    const bool is_flag = option.name.starts_with('-');
    const std::string value = is_flag && !option.value.empty() ? ' ' + option.value : "";
    if (option.required || !is_flag)
      usage += fmt::format(" {}{}", option.required ? option.name : '[' + option.name + ']', value);
    options += fmt::format(".TP\n\\fB{}\\fP\\fI{}\\fP\n\\&{}\n", roff(option.name), roff(value), roff(option.help));
    if (!option.default_value.empty()) options += fmt::format("(default: {})\n", roff(option.default_value));
  }
  page += fmt::format(".SS \"{}\"\n{}\n{}", roff(usage), roff(command.summary), options);
  for (const std::string_view line : split(trimmed(command.footer), '\n')) {
    if (!trimmed(line).empty())
      page += fmt::format("{}\n{}\n", line.starts_with(' ') ? ".IP \"\" 4" : ".PP", roff(trimmed(line)));
  }
  for (const CommandHelp& inner : command.commands) add_section(inner, words + ' ' + inner.name, page);
}

}  // namespace

std::string man_page(const CommandHelp& program) {
  std::string page = fmt::format(R"(.TH RACKCAST 1 "" "Rackcast {}"
.nh
.ad l
.SH NAME
rackcast \- predict which GPU cluster to buy, or whether to rent
.SH SYNOPSIS
.B rackcast
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
Rackcast replays a trace of real jobs on candidate clusters, and predicts throughput, queue waits, total cost
and the break-even with the cloud. Results go to standard output, and progress and warnings to standard error.
.PP
Start with \fBrackcast compare\fP. The full manual, with a tutorial, is in \fIshare/doc/rackcast\fP under the prefix
that it is installed in.
.SH COMMANDS
)",
                                 version());
  for (const CommandHelp& command : program.commands) add_section(command, program.name + ' ' + command.name, page);
  return page + R"(.SH COMMON OPTIONS
.TP
\fB\-\-help\fP
Print the flags of a command.
.TP
\fB\-\-messages\fP\fI text|json\fP
With \fBjson\fP, write progress, warnings and errors to standard error as one JSON object per line.
.SH EXIT STATUS
0 for success, 2 for bad input, and 1 for anything else.
.SH FILES
.TP
.I ~/.config/rackcast/catalog.json
Your personal catalogue of prices and hardware. The variable \fBRACKCAST_CATALOG\fP names another file.
.TP
.I ~/.cache/rackcast
The cache of the window and of \fB\-\-user\-cache\fP. The variable \fBXDG_CACHE_HOME\fP replaces ~/.cache.
.SH SEE ALSO
.BR rackcast\-desktop (1),
.BR rackcast\-probe (1),
.BR sacct (1)
)";
}

}  // namespace rackcast::cli
