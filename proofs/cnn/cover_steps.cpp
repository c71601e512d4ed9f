#include "cnn/cover_steps.hpp"

#include "cnn/images.hpp"
#include "cnn/taylor.hpp"
#include "common/networks.hpp"
#include "squasher/theory/cnn_multiscale.hpp"

namespace squasher::cnn {
namespace {

using proofs::Vector;

/// A line from the centre of a cell to a point in it, which it reaches at t = `reach` <= 1 / (2m). Along the line the
/// fastest coordinate crosses the whole cube in unit time.
struct Line {
  std::vector<Rational> centre;
  std::vector<Rational> direction;
  Rational reach;
};

Rational centre_of_cell(const Rational& where, const Integer& m) {
  return {2 * std::min(floor(where * m), m - 1) + 1, 2 * m};
}

Line line_in_cell(Trial& trial, std::size_t dimension, const Rational& low, const Rational& side, const Integer& m) {
  const std::vector<Exact>& where = trial.given().list("where", dimension);
  const std::vector<Exact>& u = trial.given().list("u", dimension);
  static_cast<void>(unit_items(trial, "where", dimension));
  const Rational size = proofs::sup_norm(u).to_rational();
  trial.assume("0 < |u| <= 1", verdict_of(size > 0 && size <= 1));
  Line line{{}, {}, size / (2 * m)};
  for (std::size_t i = 0; i < dimension; ++i) {
    line.centre.push_back(low + side * centre_of_cell(where[i].to_rational(), m));
    line.direction.push_back(side * u[i].to_rational() / size);
  }
  return line;
}

/// The line that ends at a point of [0, 1]^d.
Line line_to(std::span<const Rational> point, const Integer& m) {
  Line line;
  for (const Rational& coordinate : point) {
    line.centre.push_back(centre_of_cell(coordinate, m));
    line.direction.push_back(coordinate - line.centre.back());
    line.reach = std::max(line.reach, abs(line.direction.back()));
  }
  for (Rational& speed : line.direction) speed /= line.reach == 0 ? 1 : line.reach;
  return line;
}

/// Concludes (C1) for each subnet, and adds the summand's Taylor coefficients of the orders below k to `sum`.
void add_taylor_coefficients(Trial& trial, const Summand& summand, const Line& line, const TaylorMajorant& majorant,
                             Vector& sum) {
  Vector centre;
  Vector direction;
  for (const std::size_t axis : summand.axes) {
    centre.emplace_back(line.centre[axis], trial.bits());
    direction.emplace_back(line.direction[axis], trial.bits());
  }
  const Network<Exact>& network = summand.network;
  for (std::size_t subnet = 0; subnet < network.shape.subnets(); ++subnet) {
    const Vector g = taylor_coefficients(network.shape.layers(), network.subnet(subnet), centre, direction, sum.size(),
                                         trial.bits());
    for (std::size_t j = 1; j < g.size(); ++j) {
      trial.conclude(j == 1 ? "(C1), order 1" : "(C1), higher orders", leq(abs(g[j]), majorant.coefficient(j)));
    }
    for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += network.outer(subnet).to_interval(trial.bits()) * g[j];
  }
}

Interval value_at_end(const Trial& trial, const Summand& summand, const Line& line) {
  Samples<Exact> point;
  for (const std::size_t axis : summand.axes) {
    point.inputs.emplace_back(line.centre[axis] + line.reach * line.direction[axis]);
  }
  // An image that is one patch.
  const std::span<const std::size_t> windows = summand.network.shape.windows();
  if (!windows.empty()) point.image = {windows.front(), windows.front()};
  return enclose(summand.network, point, proofs::at_precision_of(trial)).outputs.front();
}

/// Encloses the whole number nearest to x.
Interval nearest_whole(const Interval& x) {
  const Interval raised = x + Rational(1, 2);
  const std::optional<Integer> low = floor(raised.lower());
  const std::optional<Integer> high = floor(raised.upper());
  return low && high ? hull(Interval(*low), Interval(*high)) : hull(raised - 1, raised);
}

TruncatedCover cover_of(Trial& trial) {
  const Case& given = trial.given();
  trial.assume("epsilon > 0", lt(0, given.number("epsilon")));
  trial.assume("epsilon < beta", lt(trial.real("epsilon"), trial.real("beta")));
  trial.assume("p >= 1", leq(1, given.number("p")));
  return {trial.real("epsilon"), trial.real("beta"), given.rational("p"), static_cast<int>(given.count("k", 1, 64))};
}

}  // namespace

NetworkClass class_of(Trial& trial, const Shape& shape) {
  for (const char* name : {"A", "B", "C"}) trial.assume("A, B, C >= 1", leq(1, trial.given().number(name)));
  const Layer& first = shape.layers().front();
  return {.inputs = static_cast<int>(first.inputs),
          .width = static_cast<int>(first.neurons),
          .depth = static_cast<int>(shape.layers().size()),
          .A = trial.real("A"),
          .B = trial.real("B"),
          .C = trial.real("C")};
}

Rational outer_sum(const Network<Exact>& network) {
  Rational sum;
  for (std::size_t subnet = 0; subnet < network.shape.subnets(); ++subnet) {
    sum += abs(network.outer(subnet).to_rational());
  }
  return sum;
}

void conclude_cover(Trial& trial, const NetworkClass& networks, const std::vector<Summand>& summands,
                    std::size_t dimension, const Rational& low) {
  const TruncatedCover truncated = cover_of(trial);
  const Interval& epsilon = truncated.epsilon;
  const Cover cover = polynomial_cover(networks, epsilon, truncated.k);
  if (!cover.cells_per_axis.is_point()) return trial.conclude("(C2)", Verdict::undecided);
  const Integer m = floor(cover.cells_per_axis.lower_rational());
  const Line line = line_in_cell(trial, dimension, low, networks.side, m);

  Vector coefficients(truncated.k);
  Interval value;
  for (const Summand& summand : summands) {
    add_taylor_coefficients(trial, summand, line, taylor_majorant(networks), coefficients);
    value += value_at_end(trial, summand, line);
  }

  const Interval C = networks.C * networks.subsets;
  const Rational grid = trial.given().rational("epsilon") / truncated.k;
  Interval polynomial;
  Interval rounded(0, trial.bits());
  for (int j = 0; j < truncated.k; ++j) {
    polynomial += coefficients[j] * pow(line.reach, j);
    const Interval in_cell = coefficients[j] / pow(2 * m, j);
    trial.conclude("(C3), coefficients", leq(abs(in_cell), C));
    rounded += nearest_whole(in_cell / grid) * Interval(grid * pow(2 * m * line.reach, j), trial.bits());
  }
  trial.conclude("(C2)", leq(abs(value - polynomial), cover.remainder));
  trial.conclude("(C2), below epsilon/2", lt(cover.remainder, epsilon / 2));
  // In one variable the line is the whole cell, and `rounded` is the member of the cover.
  if (dimension == 1) trial.conclude("(C3), distance", lt(abs(value - rounded), epsilon));

  // For a larger epsilon, the function 0 is a cover.
  if (trial.given().rational("epsilon") > trial.given().rational("C") * networks.subsets) return;
  trial.conclude("(C4) gives the printed form",
                 leq(log_size_by_dimension(cover.dimension, truncated), log_size_as_printed(networks, truncated)));
}

void conclude_cover_on_images(Trial& trial, const NetworkClass& networks, const Summand& patch,
                              const Samples<Exact>& images) {
  const TruncatedCover truncated = cover_of(trial);
  const Cover cover = polynomial_cover(networks, truncated.epsilon, truncated.k);
  const Integer m = floor(cover.cells_per_axis.lower_rational());
  const std::vector<Rational> patches = all_patches(images, patch.network.shape.windows().front());
  const Vector values = enclose(patch.network, images, proofs::at_precision_of(trial)).outputs;
  const std::size_t d = patch.axes.size();
  const std::size_t per_image = patches.size() / d / values.size();
  for (std::size_t image = 0; image < values.size(); ++image) {
    Interval mean;
    for (std::size_t index = image * per_image; index < (image + 1) * per_image; ++index) {
      const Line line = line_to(std::span(patches).subspan(index * d, d), m);
      Vector coefficients(truncated.k);
      add_taylor_coefficients(trial, patch, line, taylor_majorant(networks), coefficients);
      for (int j = 0; j < truncated.k; ++j) mean += coefficients[j] * pow(line.reach, j) / per_image;
    }
    trial.conclude("(C2) on whole images", leq(abs(values[image] - mean), cover.remainder));
  }
}

Case draw_cover(RandomStream& random, std::size_t dimension) {
  const auto at_least_one = [&] { return random.chance(0.3) ? 1 : random.magnitude(0, 6); };
  const double epsilon = random.magnitude(-20, 1);
  std::vector<double> u(dimension, 1);
  if (random.chance(0.4)) std::generate(u.begin(), u.end(), [&] { return random.sign() * random.uniform(0.01, 1); });
  return {{"A", at_least_one()},
          {"B", at_least_one()},
          {"C", at_least_one()},
          {"epsilon", epsilon},
          {"beta", epsilon * (1 + random.magnitude(-4, 20))},
          {"p", at_least_one()},
          {"k", random.integer(1, 6)},
          {"where", draw_pixels(random, dimension)},
          {"u", u}};
}

Case plain_cover(std::size_t dimension, double A, double B, const Rational& epsilon, int k) {
  return {{"A", A},
          {"B", B},
          {"C", 1},
          {"epsilon", epsilon},
          {"beta", 1},
          {"p", 1},
          {"k", k},
          {"where", std::vector<double>(dimension, 0.5)},
          {"u", std::vector<double>(dimension, 1)}};
}

int draw_subnet_count(RandomStream& random) { return 1 << random.index(random.chance(0.85) ? 2 : 6); }

PerRole cover_limits(const Case& given, const Shape& shape, double room) {
  const double A = given.number("A").to_double();
  const double B = given.number("B").to_double();
  return {room * A, A, room * B, B, given.number("C").to_double() / static_cast<double>(shape.subnets())};
}

std::string cited_for_covers() {
  return "The printed form needs Theorems 9.4 and 9.5 of Gyorfi, Kohler, Krzyzak and Walk (2002). The bound (C3), "
         "which Theorem 1 uses, does not.";
}

std::vector<Mutant> cover_mutants() {
  return {Mutant::tighten("(C1), order 1", Rational(99, 100)),
          Mutant::tighten("(C1), higher orders", Rational(1, 2)),
          Mutant::tighten("(C2)", Rational(19, 20)),
          Mutant::tighten("(C2), below epsilon/2", Rational(3, 4)),
          Mutant::tighten("(C3), coefficients", Rational(19, 20)),
          Mutant::tighten("(C4) gives the printed form", Rational(1, 4))};
}

}  // namespace squasher::cnn
