#include "squasher/prover/comparison.hpp"

#include "prover/rising_precision.hpp"

namespace squasher {

Verdict Comparison::verdict(Bits bits) const {
  const std::optional<Exact>& a = left.exact();
  const std::optional<Exact>& b = right.exact();
  if (a && b) return verdict_of(strict ? *a < *b : *a <= *b);
  return strict ? less(left.to_interval(bits), right.to_interval(bits))
                : at_most(left.to_interval(bits), right.to_interval(bits));
}

PointDecision decide(const std::function<Comparison(Bits)>& inequality, Precisions precisions) {
  PointDecision decision;
  raise_precision(precisions, [&](Bits bits) {
    const Comparison sides = inequality(bits);
    decision = {sides.verdict(bits), sides.left.to_interval(bits), sides.right.to_interval(bits), bits};
    return decision.verdict != Verdict::undecided;
  });
  return decision;
}

}  // namespace squasher
