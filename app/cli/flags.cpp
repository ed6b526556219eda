#include "app/cli/flags.hpp"

#include <fmt/core.h>

#include "hardware_db/support/text.hpp"

namespace rackcast::cli {

CLI::Validator between(FlagBounds bounds) {
  return {[bounds](const std::string& text) {
            const auto value = to_number(text);
            if (value && *value >= bounds.min && *value <= bounds.max) return std::string();
            return fmt::format("found {}. Give a number from {} to {}.", in_quotes(text), bounds.min, bounds.max);
          },
          ""};
}

CLI::Validator one_of(const std::vector<std::string>& words) { return CLI::IsMember(words).description(""); }

HelpSection::HelpSection(CLI::App& command, const std::string& title)
    : defaults_(command.option_defaults()), previous_(*defaults_) {
  defaults_->group(title);
}

HelpSection::~HelpSection() { *defaults_ = std::move(previous_); }

std::string word_list(std::string title, const std::vector<std::string>& words) {
  constexpr std::size_t kWidth = 96;
  std::size_t column = kWidth;
  for (const std::string& word : words) {
    if (column + word.size() > kWidth) {
      title += "\n ";
      column = 0;
    }
    title += ' ' + word;
    column += word.size() + 1;
  }
  return title;
}

}  // namespace rackcast::cli
