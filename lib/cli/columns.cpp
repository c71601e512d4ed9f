#include "cli/columns.hpp"

#include <algorithm>
#include <iostream>

namespace squasher::cli {

void print_columns(const std::vector<Row>& rows, std::string_view indent) {
  // One long number does not push every other row aside.
  constexpr std::size_t widest = 64;
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i].size() <= widest) widths[i] = std::max(widths[i], row[i].size());
    }
  }
  for (const Row& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i] + std::string(std::max(widths[i], row[i].size()) - row[i].size() + 2, ' ');
    }
    std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

void print_wrapped(std::string_view label, std::string_view text) {
  const std::size_t room = 116 - std::min<std::size_t>(label.size(), 40);
  std::cout << label;
  while (text.size() > room) {
    const std::size_t blank = std::min(text.rfind(' ', room), text.find(' ', room));
    if (blank == std::string_view::npos) break;
    std::cout << text.substr(0, blank) << '\n' << std::string(label.size(), ' ');
    text.remove_prefix(blank + 1);
  }
  std::cout << text << '\n';
}

}  // namespace squasher::cli
