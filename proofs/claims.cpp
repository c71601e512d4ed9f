#include "squasher/proofs/claims.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <iterator>

#include "cnn/statements.hpp"
#include "regression/statements.hpp"
#include "tables.hpp"

namespace squasher {
namespace {

using Cells = std::vector<std::string>;

Cells split(std::string_view text, const char* separator) {
  Cells cells;
  return boost::iter_split(cells, text, boost::first_finder(separator));
}

/// Each row has the claim's id, its status, the theorem's name, and then what it assumes.
std::vector<Claim> with_theorems(std::vector<Claim> claims) {
  for (const std::string& line : split(proofs::formal_claims, "\n")) {
    const Cells cells = split(line, "\t");
    const auto claim = std::ranges::find(claims, cells.at(0), &Claim::id);
    if (claim == claims.end()) continue;
    claim->formal = {.theorem = cells.at(2), .assumes = {cells.begin() + 3, cells.end()}};
    for (const FormalStatus status : {FormalStatus::proved, FormalStatus::conditional}) {
      if (cells[1] == to_string(status)) claim->formal.status = status;
    }
  }
  return claims;
}

/// The rows of the page's tables whose ids start with this letter.
std::vector<Paper::Correction> errata(char letter) {
  std::vector<Paper::Correction> rows;
  for (const std::string& line : split(proofs::errata_page, "\n")) {
    if (!line.starts_with(std::string("| ") + letter)) continue;
    Cells cells = split(std::string_view(line).substr(2, line.size() - 4), " | ");
    for (std::string& cell : cells) boost::replace_all(cell, "\\|", "|");
    rows.push_back({cells.at(0), cells.at(1), cells.at(2), cells.at(3), cells.at(4)});
  }
  return rows;
}

std::vector<Claim> all_claims() {
  std::vector<Claim> claims;
  for (const auto paper : {regression_claims, cnn_claims}) std::ranges::move(paper(), std::back_inserter(claims));
  return claims;
}

std::string paper_of(const Claim& claim) { return claim.id.substr(0, claim.id.find('.')); }

InputError unknown(const std::string& name, const std::vector<Claim>& claims) {
  std::string message = "there is no claim or paper \"" + name + "\". Give a paper, or an id such as " +
                        claims.front().id + ", from these:";
  std::string paper;
  for (const Claim& claim : claims) {
    if (paper_of(claim) != paper) message += "\n  " + (paper = paper_of(claim)) + ":";
    message += " " + claim.id.substr(paper.size());
  }
  return InputError(message);
}

}  // namespace

std::vector<Claim> regression_claims() {
  using namespace regression;
  return with_theorems({lemma1(),   lemma2(),   lemma3(),   lemma4(),   lemma5(),   lemma6(),     lemma7(),
                        remark3(),  lemma8(),   theorem1(), lemma9(),   theorem2(), corollary1(), erratum1(),
                        erratum2(), erratum3(), erratum4(), erratum5(), erratum6(), erratum7(),   erratum8()});
}

std::vector<Claim> cnn_claims() {
  using namespace cnn;
  return with_theorems({lemma1(), lemma2(), lemma3(), lemma4(), lemma5(), lemma6(), lemma7(), lemma8(), lemma9(),
                        theorem1(), erratum_n1(), erratum_n2(), erratum_n3()});
}

std::vector<Paper> papers() {
  return {
      {"regression",
       "Michael Kohler and Adam Krzy\u017cak, Over-parametrized deep neural networks do not generalize well, "
       "arXiv:1912.03925, the text dated 1 December 2019",
       errata('E')},
      {"cnn",
       "Michael Kohler, Adam Krzy\u017cak and Benjamin Walter, Analysis of the rate of convergence of an "
       "over-parametrized "
       "convolutional neural network image classifier learned by gradient descent, arXiv:2405.07619, the text dated "
       "21 March 2023",
       errata('N')}};
}

std::vector<Claim> find_claims(std::span<const std::string> names) {
  std::vector<Claim> claims = all_claims();
  if (names.empty()) return claims;
  std::vector<Claim> found;
  for (const std::string& name : names) {
    const auto is_named = [&](const Claim& claim) { return claim.id == name || paper_of(claim) == name; };
    if (std::ranges::none_of(claims, is_named)) throw unknown(name, claims);
    for (const Claim& claim : claims) {
      const auto is_same = [&](const Claim& other) { return other.id == claim.id; };
      if (is_named(claim) && std::ranges::none_of(found, is_same)) found.push_back(claim);
    }
  }
  return found;
}

}  // namespace squasher
