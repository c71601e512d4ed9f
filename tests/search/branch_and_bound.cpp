#include "search/branch_and_bound.hpp"

#include <cmath>

#include "support/catch.hpp"

namespace squasher::testing {
namespace {

struct Segment {
  double low;
  double high;
};

/// Goal g is 1 - |x - peak_g| on [0, 1], bounded with a slack of the segment's width.
struct Tents {
  std::vector<double> peaks = {0.3, 0.8};
  double tolerance = 1e-6;
  std::vector<double> visited = {};

  SearchRules<Segment, double> rules() {
    return {.examine =
                [this](Piece<Segment>& piece, Turn) {
                  const auto [low, high] = piece.part;
                  const double middle = (low + high) / 2;
                  std::vector<double> bounds;
                  bounds.reserve(peaks.size());
                  for (const double peak : peaks) bounds.push_back(1 - std::abs(middle - peak) + (high - low));
                  return Outcome<Segment, double>{{{{low, middle}, bounds}, {{middle, high}, bounds}}, 1, middle};
                },
            .record =
                [this](double x) {
                  visited.push_back(x);
                  return true;
                },
            .is_settled = [this](std::size_t, double bound) { return bound <= 1 + tolerance; }};
  }
};

BranchAndBound<Segment, double> start(SearchLimits limits = {}) {
  BranchAndBound<Segment, double> search(2, limits);
  search.add({{0, 1}, {10, 10}});
  return search;
}

/// Discharges a segment once it is narrower than `width`.
SearchRules<Segment> halve_until(double width) {
  return {.examine = [width](Piece<Segment>& piece, Turn) -> Outcome<Segment> {
    const auto [low, high] = piece.part;
    if (high - low < width) return {};
    return {{{.part = {low, (low + high) / 2}}, {.part = {(low + high) / 2, high}}}};
  }};
}

TEST_CASE("every goal's bound closes in on its maximum, also when memory is short") {
  for (const std::size_t bytes : {std::size_t{1} << 20, std::size_t{1000}}) {
    Tents tents;
    auto search = start({.bytes = bytes});
    Budget budget;
    CHECK(search.run(tents.rules(), budget) == SearchEnd::settled);
    for (const std::size_t goal : {0U, 1U}) CHECK((1 <= search.bound(goal) && search.bound(goal) <= 1 + 1e-6));
    CHECK(search.examined() < 400);
    CHECK(!search.is_empty());
  }
}

TEST_CASE("a search takes the same course whatever the threads, and a larger budget only continues it") {
  const auto course = [](double work, unsigned threads) {
    Tents tents{.tolerance = 1e-12};
    auto search = start({.threads = threads, .work_for_threads = 0});
    Budget budget(work);
    CHECK(search.run(tents.rules(), budget) == SearchEnd::out_of_budget);
    CHECK(budget.work_spent() <= 1.1 * work);
    return std::pair(tents.visited, search.bound(0));
  };
  const auto [shorter, rough] = course(50, 1);
  const auto [longer, fine] = course(200, 1);
  CHECK(std::equal(shorter.begin(), shorter.end(), longer.begin()));
  CHECK((1 <= fine && fine < rough));
  CHECK(course(200, 4).first == longer);
}

TEST_CASE("a statement is proved only when no piece is left, and memory stays bounded on the way") {
  BranchAndBound<Segment> search(1, {.bytes = 20'000});
  search.add({.part = {0, 1}});
  std::size_t most_open = 0;
  for (SearchEnd end = SearchEnd::out_of_budget; end != SearchEnd::settled;) {
    CHECK(!search.is_empty());
    Budget budget(1000);
    end = search.run(halve_until(0x1.1p-15), budget);
    std::size_t open = 0;
    search.for_each_open([&](const auto&) { ++open; });
    most_open = std::max(most_open, open);
    if (open == 0) break;
  }
  CHECK(search.is_empty());
  CHECK(search.examined() == (1U << 16) - 1);
  CHECK(most_open < 400);

  search.add({.part = {0, 0}, .bounds = {3}, .is_final = true});
  CHECK(!search.is_empty());
  CHECK(search.bound() == 3);
}

TEST_CASE("a cancelled search loses no piece") {
  std::stop_source source;
  SearchRules<Segment> rules = halve_until(0);
  rules.examine = [&, inner = rules.examine](Piece<Segment>& piece, Turn turn) {
    if (turn.serial == 500) source.request_stop();
    return inner(piece, turn);
  };
  BranchAndBound<Segment> search;
  search.add({.part = {0, 1}});
  Budget budget(Budget::unlimited, {}, {.stop = source.get_token()});
  CHECK(search.run(rules, budget) == SearchEnd::out_of_budget);
  CHECK(search.examined() == 501);
  double covered = 0;
  search.for_each_open([&](const Piece<Segment>& piece) { covered += piece.part.high - piece.part.low; });
  CHECK(covered == 1);
}

TEST_CASE("a finding ends the search, and a piece whose bound is NaN keeps its parent's") {
  auto search = start();
  Budget budget;
  const auto examine = [](Piece<Segment>& piece, Turn) {
    return Outcome<Segment, double>{{{piece.part, {std::nan(""), 4}}}, 1, 0.5};
  };
  CHECK(search.run({.examine = examine, .record = [](double) { return false; }}, budget) ==
        SearchEnd::ended_by_finding);
  CHECK((search.bound(0) == 10 && search.bound(1) == 4));
}

}  // namespace
}  // namespace squasher::testing
