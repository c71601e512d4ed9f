#include "squasher/proofs/claims.hpp"

#include <algorithm>
#include <iterator>

namespace squasher {
namespace {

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
