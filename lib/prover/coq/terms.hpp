#pragma once

// Formulas in Coq's syntax.

#include <stdexcept>

#include "prover/numeric/goal.hpp"

namespace squasher::prover::coq {

/// What Coq's libraries lack.
struct Obstacle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Names = std::vector<std::string>;

/// The user's names, where they cannot clash with Coq's.
[[nodiscard]] Names names_of(const std::vector<Variable>& variables);

/// Each can be the argument of a function.
[[nodiscard]] std::string term(const Formula& formula, const Names& names);
[[nodiscard]] std::string term(const Predicate& predicate, const Names& names);
[[nodiscard]] std::string term(const Positivity& positivity, const Names& names);

/// "forall x y : R, 0 <= x -> x < 1 -> ". An integer is a Z.
[[nodiscard]] std::string quantifiers(const std::vector<Variable>& variables);

/// The lemmas and tactics that every file starts with.
extern const char* const prelude;

}  // namespace squasher::prover::coq
