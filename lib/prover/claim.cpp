#include "squasher/prover/claim.hpp"

#include <algorithm>
#include <cmath>

namespace squasher {
namespace {

enum class Move { shift_one, scale_one, to_largest, to_zero, negate, shift_all, scale_all, count };

void apply(Move move, std::vector<double>& values, RandomStream& random) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  const double size = random.magnitude(-7, -1);
  const double step = (largest == 0 ? 1 : largest) * size;
  const double factor = random.chance(0.5) ? 1 + size : 1 / (1 + size);
  double& one = values[random.index(values.size())];
  switch (move) {
    case Move::shift_one:
      one += random.sign() * step;
      break;
    case Move::scale_one:
      one *= factor;
      break;
    case Move::to_largest:
      one = random.sign() * largest;
      break;
    case Move::to_zero:
      one = 0;
      break;
    case Move::negate:
      one = -one;
      break;
    case Move::shift_all:
      for (double& value : values) value += step * random.uniform(-1, 1);
      break;
    default:
      for (double& value : values) value *= factor;
  }
}

}  // namespace

const char* to_string(FormalStatus status) {
  constexpr const char* names[] = {"none", "conditional", "proved"};
  return names[static_cast<int>(status)];
}

const char* to_string(Scope scope) { return scope == Scope::cases ? "cases" : scope == Scope::box ? "box" : "all_n"; }

const char* to_string(ErratumKind kind) {
  constexpr const char* names[] = {"misprint", "wording", "gap", "slip"};
  return names[static_cast<int>(kind)];
}

Nudge nudging(std::vector<std::string> names) {
  return [names = std::move(names)](const Case& given, RandomStream& random) {
    Case::Entry entry = given.entry(names[random.index(names.size())]);
    if (entry.values.empty()) return given;
    std::vector<double> moved;
    moved.reserve(entry.values.size());
    for (const Exact& value : entry.values) moved.push_back(value.to_double());
    // A single number can only be shifted or scaled.
    const Move moves = moved.size() == 1 ? Move::to_largest : Move::count;
    apply(static_cast<Move>(random.index(static_cast<std::size_t>(moves))), moved, random);
    for (std::size_t i = 0; i < moved.size(); ++i) {
      if (std::isfinite(moved[i]) && moved[i] != entry.values[i].to_double()) entry.values[i] = Exact(moved[i]);
    }
    return Case(given).set(std::move(entry));
  };
}

}  // namespace squasher
