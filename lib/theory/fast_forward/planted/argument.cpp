// The letters are those of proofs/fast_forward/planted.md, which has the argument.

#include "theory/fast_forward/argument.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "theory/fast_forward/planted/frozen.hpp"
#include "theory/fast_forward/planted/indicators.hpp"

namespace squasher::forwarding {
namespace {

/// Up to here the Gram matrix may be taken as it is. With more inputs n is large enough for near-perfect indicators.
constexpr std::size_t most_dense_inputs = 12;

class Argument {
 public:
  Argument(const Problem& problem, const Integer& steps, const Rational& step)
      : net_(problem.net), distinct_(problem.distinct), n_(problem.samples.labels.size()), m_(distinct_.points.size()) {
    // An error in an eigenvalue is multiplied by tau, and the rotations lose up to two bits per input.
    const std::int64_t tau_bits = std::clamp<std::int64_t>(ceil(step * steps).bit_length(), 0, 1024);
    bits_ = Bits{256 + tau_bits + 2 * most_dense_inputs};
    steps_ = Interval(steps, bits_);
    step_ = Interval(step, bits_);
    for (const DistinctInput& point : distinct_.points) {
      RationalPoint& input = inputs_.emplace_back();
      for (std::size_t axis = 0; axis < net_.d; ++axis) {
        input.push_back(problem.samples.inputs[point.first_sample * net_.d + axis].to_rational());
        reach_ = std::max(reach_, abs(input.back()));
      }
    }
    b_ = first_residual(problem, bits_);
  }

  /// Fills in the enclosures, or throws NotClosed.
  void run(FastForward& result) {
    const PlantedIndicator indicator(net_, n_, bits_);
    indicators_ = indicator.bounds(reach_, least_gap());
    alpha_ = sqrt(2 + m_ * square(indicators_.leak));

    const bool is_dense = m_ <= most_dense_inputs && indicators_.leak.binary_exponent() > -result_precision.value;
    const FrozenDescent frozen = is_dense ? dense_descent(indicator) : FrozenDescent(distinct_.points, n_, bits_);
    const Interval imperfection = is_dense ? Interval() : 2 * alpha_ * root_m() * indicators_.leak;
    result.constants = close(frozen.eigenvalues(), frozen.remainder() + imperfection);
    enclose(frozen.after(steps_, step_), result);
  }

 private:
  [[nodiscard]] Interval root_m() const { return sqrt(Interval(m_, bits_)); }

  /// delta_n, or less if two inputs are closer.
  Rational least_gap() {
    Rational delta = regression::separation(n_);
    const std::optional<ClosePair> pair = close_pair(inputs_, delta);
    if (!pair) return delta;
    crowding_ =
        fmt::format("the inputs of samples {} and {} are {} apart, and the indicators need (n + 1)^-3 = {}",
                    distinct_.points[pair->first].first_sample + 1, distinct_.points[pair->second].first_sample + 1,
                    brief(Interval(pair->distance, bits_)), brief(Interval(delta, bits_)));
    require(verdict_of(pair->distance * 2 > delta), [&] { return crowding_; });
    return pair->distance;
  }

  [[nodiscard]] FrozenDescent dense_descent(const PlantedIndicator& indicator) const {
    std::vector<Interval> values;
    for (std::size_t j = 0; j < m_; ++j) {
      for (std::size_t k = 0; k < m_; ++k) values.push_back(indicator.value(inputs_[k], inputs_[j]));
    }
    return {distinct_.points, n_, bits_, values};
  }

  /// The closing test. `gram_error` is the distance from G to the matrix with these eigenvalues.
  FastForwardConstants close(const Interval& eigenvalues, const Interval& gram_error) {
    const auto cause = [&](const std::string& symptom) {
      return !crowding_.empty() ? crowding_ : symptom + "; more samples, or smaller labels and inputs, would help";
    };
    require(less(2 * step_ * eigenvalues, 1), [&] {
      return fmt::format("the step size {} is too large; the argument needs less than {}", brief(step_),
                         to_decimal(1 / (2 * eigenvalues.upper()), 3).lo);
    });
    const Interval mu = eigenvalues.lower();
    require(greater(mu, 0), [&] { return cause("the Gram matrix may be singular"); });

    const Interval& g = indicators_.slope;
    const std::int64_t W = net_.weights_per_subnet();
    S_ = b_ / mu;
    V_ = 2 * alpha_ * S_;
    const Interval drift = (2 * V_ * g * S_).upper();
    const Interval gamma = (4 * alpha_ * root_m() * W * g * drift + 2 * W * square(g * V_) + 2 * gram_error).upper();
    require(at_most(drift, indicators_.radius), [&] {
      return cause(fmt::format("an inner weight may drift by {}, which is more than {}", brief(drift),
                               to_decimal(indicators_.radius, 3).lo));
    });
    require(at_most(gamma, mu), [&] {
      return cause(fmt::format("the inner weights may disturb the residual by {}, which is more than its decay rate {}",
                               brief(gamma), to_decimal(mu, 3).lo));
    });
    return {g, mu, drift, gamma};
  }

  void enclose(const FrozenDescent::Outcome& frozen, FastForward& result) const {
    // ((q + lambda gamma)^T - q^T) b, where q + lambda gamma = 1 - 2 lambda (mu - gamma / 2).
    const Interval& mu = result.constants.least_eigenvalue;
    const Interval growth = steps_ * log1p(step_ * result.constants.disturbance / (1 - 2 * step_ * mu));
    const Interval error = b_ * decay(mu - result.constants.disturbance / 2, steps_, step_) * -expm1(-growth);

    const Interval excess = square(max(frozen.norm + plus_minus(error), 0));
    result.excess_risk = excess.with_precision(result_precision);
    result.risk = (excess + result.least_risk).with_precision(result_precision);

    std::vector<Interval> fitted;
    Interval sum;
    for (std::size_t j = 0; j < m_; ++j) {
      const DistinctInput& point = distinct_.points[j];
      const Interval w = sqrt(Interval(Rational(point.count, n_), bits_));
      const Interval value = frozen.errors[j] + plus_minus(error / w) + point.mean_label;
      sum += value;
      fitted.push_back(value.with_precision(result_precision));
    }
    for (const std::size_t j : distinct_.point_of_sample) result.fitted.push_back(fitted[j]);
    const Interval bias_error = 2 * indicators_.leak * (S_ + root_m() * V_);
    result.elsewhere = (sum / (m_ + 1) + plus_minus(bias_error)).with_precision(result_precision);
  }

  const regression::Architecture& net_;
  const DistinctInputs& distinct_;
  std::size_t n_;
  std::size_t m_;
  Bits bits_;
  std::vector<RationalPoint> inputs_;
  Rational reach_ = 1;
  /// Names two inputs that are closer than delta_n, if there are any.
  std::string crowding_;
  IndicatorBounds indicators_;
  Interval steps_, step_, b_, alpha_, S_, V_;
};

}  // namespace

void enclose_planted(const Problem& problem, FastForward& result) {
  Argument(problem, result.steps, result.step).run(result);
}

}  // namespace squasher::forwarding
