#include "regression/cases.hpp"

#include <algorithm>

#include "squasher/evaluate/evaluate.hpp"
#include "squasher/networks/convert.hpp"
#include "squasher/scalars/convert.hpp"

namespace squasher::regression {

Architecture read_architecture(const Case& given) {
  constexpr std::size_t most = Architecture::max_size;
  return {given.count("d", 1, most), given.count("k0", 1, most), given.count("L", 2, 1000)};
}

Architecture assume_wide_enough(Trial& trial) {
  const Architecture net = read_architecture(trial.given());
  trial.assume("k0 >= 2d", leq(2 * net.d, net.k0));
  return net;
}

Network<Exact> read_network(const Case& given, std::string_view name) {
  const Shape shape = read_architecture(given).shape(given.count("k_n", 1, Shape::max_weights));
  return {shape, given.list(name, shape.weight_count())};
}

Samples<Exact> read_samples(const Case& given) {
  const std::vector<Exact>& labels = given.list("Y");
  if (labels.empty()) throw InputError("\"Y\" must hold at least one label");
  return {given.list("X", labels.size() * given.count("d", 1, Architecture::max_size)), labels};
}

Integer assume_n(Trial& trial, int least) {
  const Exact& n = trial.given().number("n");
  if (n > Exact::parse("1e300")) throw InputError("\"n\" must be at most 1e300");
  trial.assume("n >= " + std::to_string(least), leq(least, n));
  return trial.given().integer("n");
}

Side read_bound(Trial& trial, const Integer& n) {
  const Rational c3 = trial.given().rational("c3");
  const Rational c4 = trial.given().rational("c4");
  if (abs(c4) > 1000) throw InputError("\"c4\" must be at most 1000 in size");
  trial.assume("c3 > 0", lt(0, c3));
  if (c4.is_integer()) return c3 * pow(Rational(n), c4.numerator().to_int64());
  return c3 * pow(Interval(n, trial.bits()), c4);
}

Side assume_bounded_data(Trial& trial, const Samples<Exact>& samples) {
  trial.assume("c3, c4 >= 1", leq(1, std::min(trial.given().number("c3"), trial.given().number("c4"))));
  Side B = read_bound(trial, samples.labels.size());
  trial.assume("|X_i| <= c3 n^c4", leq(proofs::sup_norm(samples.inputs), B));
  trial.assume("|Y_i| <= c3 n^c4", leq(proofs::sup_norm(samples.labels), B));
  return B;
}

Case sizes(const Architecture& net) { return {{"d", net.d}, {"k0", net.k0}, {"L", net.L}}; }

Case sizes(const Architecture& net, std::size_t subnets) { return sizes(net).set("k_n", subnets); }

Architecture draw_wide_architecture(RandomStream& random) {
  const std::size_t d = 1 + random.index(3);
  return {d, 2 * d + random.index(3), 2 + random.index(3)};
}

Architecture draw_architecture(RandomStream& random) {
  return {1 + random.index(4), 1 + random.index(3), 2 + random.index(3)};
}

BoundedDraw draw_bounded_data(RandomStream& random, std::size_t most_samples) {
  const Architecture net = draw_architecture(random);
  const std::size_t subnets = 1 + random.index(3);
  const std::size_t n = 1 + random.index(most_samples);
  const int c3 = random.chance(0.7) ? 1 : 1 << random.index(13);
  const int c4 = random.chance(0.7) ? 1 : 4;
  const double B = c3 * pow(Integer(n), c4).to_double();
  std::vector<double> labels(n);
  for (double& label : labels) label = random.uniform(-B, B);
  Case given = sizes(net, subnets);
  given.set("c3", c3).set("c4", c4).set("X", proofs::draw_bounded(random, n * net.d, B)).set("Y", labels);
  return {net, net.shape(subnets), n, B, given};
}

Vector pre_activations_at(const Trial& trial, const Network<Exact>& network, std::size_t subnet,
                          std::span<const Exact> x) {
  const Network<Interval> alone = convert<Interval>(network.lone_subnet(subnet), trial.bits());
  return pre_activations(alone, 0, convert_all<Interval>(x, trial.bits()));
}

}  // namespace squasher::regression
