#include "io/report/claim_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "squasher/io/plot.hpp"

namespace squasher {
namespace {

constexpr int box_width = 130;
constexpr int box_height = 44;
constexpr int column_step = 210;
constexpr int row_step = 50;

struct Place {
  int column = 0;
  int row = 0;
};

/// Each claim has a row of its own, and stands left of all that rest on it. So no arrow crosses a box.
class Layout {
 public:
  explicit Layout(std::span<const CheckedClaim* const> claims) {
    for (const CheckedClaim* checked : claims) {
      if (!checked->claim.erratum) claims_[checked->claim.id] = &checked->claim;
    }
    for (const auto& [id, claim] : claims_) place(*claim);
  }

  [[nodiscard]] const std::map<std::string, const Claim*>& claims() const { return claims_; }
  [[nodiscard]] Place operator[](const std::string& id) const { return places_.at(id); }
  [[nodiscard]] Place size() const { return size_; }

 private:
  int place(const Claim& claim) {
    const auto [entry, is_new] = places_.try_emplace(claim.id);
    if (!is_new) return entry->second.column;
    for (const std::string& id : claim.rests_on) {
      if (claims_.contains(id)) entry->second.column = std::max(entry->second.column, place(*claims_[id]) + 1);
    }
    entry->second.row = size_.row++;
    size_.column = std::max(size_.column, entry->second.column + 1);
    return entry->second.column;
  }

  std::map<std::string, const Claim*> claims_;
  std::map<std::string, Place> places_;
  Place size_;
};

/// Along the row of the premise, and then through the gap before the column of the claim that rests on it.
std::string arrow(Place from, Place to) {
  constexpr int gap = column_step - box_width;
  const int x = to.column * column_step;
  const int from_y = from.row * row_step + box_height / 2;
  const int to_y = to.row * row_step + box_height / 2;
  return fmt::format(R"(<path class="arrow" d="M{0} {1}H{2}C{3} {1} {3} {4} {5} {4}h8m-7 -4l7 4l-7 4"/>)",
                     from.column * column_step + box_width, from_y, x - gap, x - gap / 2, to_y, x - 8);
}

std::string box(const Claim& claim, Place place) {
  const FormalStatus status = claim.formal.status;
  const char* label = status == FormalStatus::proved        ? "proved"
                      : status == FormalStatus::conditional ? "rests on cited results"
                                                            : "only sampled";
  return fmt::format(
      R"svg(<a href="#{0}"><g transform="translate({1} {2})"><rect class="{3}" width="{4}" height="{5}" rx="5"/>)svg"
      R"(<text x="{6}" y="18">{7}</text><text class="status" x="{6}" y="35">{8}</text></g></a>)",
      escape_markup(claim.id), place.column * column_step, place.row * row_step, style_of(status), box_width,
      box_height, box_width / 2, escape_markup(claim.id.substr(claim.id.find('.') + 1)), label);
}

}  // namespace

std::string dependency_graph(std::span<const CheckedClaim* const> claims) {
  const Layout layout(claims);
  if (layout.claims().empty()) return "";
  std::string arrows;
  std::string boxes;
  for (const auto& [id, claim] : layout.claims()) {
    for (const std::string& premise : claim->rests_on) {
      if (layout.claims().contains(premise)) arrows += arrow(layout[premise], layout[id]) + '\n';
    }
    boxes += box(*claim, layout[id]) + '\n';
  }
  const int width = (layout.size().column - 1) * column_step + box_width + 2;
  const int height = (layout.size().row - 1) * row_step + box_height + 2;
  return fmt::format(R"(<svg class="graph" viewBox="-1 -1 {0} {1}" width="{0}" height="{1}" role="img" )"
                     R"(aria-label="Which result rests on which">{2}{3}</svg>)",
                     width, height, arrows, boxes);
}

}  // namespace squasher
