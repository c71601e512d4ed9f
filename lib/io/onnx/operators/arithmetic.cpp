// Arithmetic, element by element.

#include <algorithm>
#include <cmath>

#include "io/onnx/operators/operators.hpp"
#include "io/onnx/spelled_out.hpp"

namespace squasher::onnx_import {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The two inputs, in their common shape.
struct Pair {
  Tensor a;
  Tensor b;
  ElementType type;

  explicit Pair(Call& call) : a(call.operand(0)), b(call.operand(1)), type(call.operand(0).type) {
    // Up to operator set 6, the second input's axes could start at any axis of the first.
    if (call.opset < 7) call.ignore({"broadcast"});
    if (call.opset < 7 && call.attribute("axis") != nullptr && b.rank() > 0) {
      b = aligned(b, position(call.integer("axis", 0), a.rank()), a.rank());
    }
    const Dims dims = common_dims(a.dims, b.dims);
    call.broadcast_to_rank(dims.size());
    a = broadcast(a, dims);
    b = broadcast(b, dims);
  }
};

/// The result in the operands' type. Integers are constants here, and a quotient of theirs is cut to a whole number.
Value typed(Builder& builder, Tensor result, ElementType type) {
  if (is_floating(type)) return {std::move(result), type};
  if (!result.is_constant()) throw InputError("its operands are of different types");
  for (Term& term : result.terms) {
    if (!builder.number(term).is_exact()) throw InputError("a whole number is far too large");
    const Rational exact = builder.number(term).exact().to_rational();
    term = builder.constant(
        cast_element(Coefficient(Rational(exact.numerator() / exact.denominator())).to_double(), type));
  }
  return {std::move(result), type};
}

/// f(x) for each element of a constant.
template <std::invocable<Coefficient> Function>
Tensor each_constant(Builder& builder, Tensor x, const Function& function) {
  for (std::size_t i = 0; i < x.size();) {
    builder.charge(64);
    const Term term = x.terms[i];
    const Term result = builder.constant(function(builder.number(term)));
    for (; i < x.size() && x.terms[i] == term; ++i) x.terms[i] = result;
  }
  return x;
}

Value add(Call& call) {
  const Pair pair(call);
  return typed(call.builder, call.builder.add(pair.a, pair.b), pair.type);
}

Value subtract(Call& call) {
  const Pair pair(call);
  return typed(call.builder, call.builder.subtract(pair.a, pair.b), pair.type);
}

Value multiply(Call& call) {
  const Pair pair(call);
  std::optional<Tensor> product = gated(call.builder, pair.a, pair.b);
  if (!product) product = gated(call.builder, pair.b, pair.a);
  return typed(call.builder, product ? *product : call.builder.multiply(pair.a, pair.b), pair.type);
}

Tensor quotient(Builder& builder, const Tensor& top, const Tensor& bottom) {
  if (const std::optional<Tensor> result = saturating_quotient(builder, top, bottom)) return *result;
  if (!bottom.is_constant()) {
    throw InputError("only division by a constant is supported, and the divisions in softsign and the sigmoid");
  }
  std::map<Term, Term> known;
  Tensor factors = bottom;
  for (Term& term : factors.terms) {
    const auto [found, is_new] = known.try_emplace(term);
    if (is_new) found->second = builder.constant(builder.number(term).reciprocal());
    term = found->second;
  }
  return builder.multiply(top, factors);
}

Value divide(Call& call) {
  const Pair pair(call);
  return typed(call.builder, quotient(call.builder, pair.a, pair.b), pair.type);
}

Value reciprocal(Call& call) {
  const Tensor& x = call.reals(0);
  return quotient(call.builder, call.builder.mapped(x, {0.0, 1.0}), x);
}

Value negate(Call& call) {
  return typed(call.builder, call.builder.mapped(call.operand(0), {-1.0}), call.operand(0).type);
}

Coefficient square_root(const Coefficient& x) {
  if (!x.is(0) && !x.is_positive()) throw InputError("it takes the root of a negative number");
  return Coefficient(sqrt(x.enclosure()));
}

Value root(Call& call) { return {each_constant(call.builder, call.constant(0), square_root), call.reals(0).type}; }

Value logarithm(Call& call) {
  if (Value softmax = call.with_head(0); softmax.head == Head::softmax) {
    softmax.head = Head::log_softmax;
    return softmax;
  }
  const auto logarithm_of = [](const Coefficient& x) {
    if (!x.is_positive()) throw InputError("it takes the logarithm of a number that is not positive");
    return Coefficient(log(x.enclosure()));
  };
  return {each_constant(call.builder, call.constant(0), logarithm_of), call.reals(0).type};
}

Value power(Call& call) {
  constexpr double highest = 64;
  const Pair pair(call);
  Builder& builder = call.builder;
  const double exponent = pair.b.is_uniform() ? builder.number(pair.b.terms[0]).to_double() : -1;
  if (exponent == 0.5 && pair.a.is_constant() && is_floating(pair.type)) {
    return {each_constant(builder, pair.a, square_root), pair.type};
  }
  if (exponent < 0 || exponent > highest || exponent != std::trunc(exponent)) {
    throw InputError("the exponent must be one constant whole number from 0 to 64");
  }
  Tensor result = builder.mapped(pair.a, {0.0, 1.0});
  Tensor factor = pair.a;
  for (auto rest = static_cast<unsigned>(exponent); rest > 0; rest /= 2) {
    if (rest % 2 == 1) result = builder.multiply(result, factor);
    if (rest > 1) factor = builder.multiply(factor, factor);
  }
  return typed(builder, std::move(result), pair.type);
}

/// Folds all inputs, of which there may be any number.
template <std::invocable<Tensor, Tensor> Combine>
Value of_all(Call& call, const Combine& combine) {
  Tensor result = call.operand(0);
  for (std::size_t input = 1; input < call.input_count(); ++input) result = combine(result, call.operand(input));
  call.broadcast_to_rank(result.rank());
  return typed(call.builder, std::move(result), call.operand(0).type);
}

Value sum(Call& call) {
  return of_all(call, [&](const Tensor& a, const Tensor& b) { return call.builder.add(a, b); });
}

Value mean(Call& call) {
  static_cast<void>(call.reals(0));
  return call.builder.mapped(sum(call), {Coefficient(static_cast<double>(call.input_count())).reciprocal()});
}

/// max(a, b) for the sign 1, and min(a, b) for -1.
Tensor extreme(Builder& builder, const Tensor& a, const Tensor& b, double sign) {
  const Dims dims = common_dims(a.dims, b.dims);
  if (a.is_constant() && !b.is_constant()) return extreme(builder, b, a, sign);
  if (b.is_uniform() && builder.number(b.terms[0]).is_double()) {
    const double end = builder.number(b.terms[0]).to_double();
    return clamped(builder, broadcast(a, dims), sign > 0 ? end : -infinity, sign > 0 ? infinity : end);
  }
  if (b.is_constant()) {
    const Tensor excess = builder.activate(builder.mapped(builder.subtract(a, b), {sign}), "relu");
    return builder.add(builder.mapped(excess, {sign}), b);
  }
  Terms both = builder.mapped(broadcast(a, dims), {sign}).terms;
  const std::size_t count = both.size();
  std::ranges::copy(builder.mapped(broadcast(b, dims), {sign}).terms, std::back_inserter(both));
  const Windows pairs = {{{.inputs = 2 * count, .outputs = count, .taps = 2, .dilation = count}}};
  return builder.mapped({dims, builder.maximum({1, pairs}, std::move(both))}, {sign});
}

template <int Sign>
Value extreme_of_all(Call& call) {
  return of_all(call, [&](const Tensor& a, const Tensor& b) { return extreme(call.builder, a, b, Sign); });
}

/// a > b for the sign 1, and a < b for -1.
template <int Sign>
Value compare(Call& call) {
  const Pair pair(call);
  Value excess(call.builder.mapped(call.builder.subtract(pair.a, pair.b), {double{Sign}}), ElementType::boolean);
  if (excess.is_constant()) {
    const auto truth = [](const Coefficient& x) {
      if (!x.is_exact()) throw InputError("it compares irrational constants; export the model with constant folding");
      return x.is_positive() ? 1.0 : 0.0;
    };
    return {each_constant(call.builder, excess, truth), ElementType::boolean};
  }
  excess.meaning = Meaning::condition;
  return excess;
}

Value equal(Call& call) {
  if (!is_whole(call.constant(0).type) || !is_whole(call.constant(1).type)) {
    throw InputError("only whole constants can be tested for equality");
  }
  const Pair pair(call);
  const auto is_zero = [](const Coefficient& x) { return x.is(0) ? 1.0 : 0.0; };
  return {each_constant(call.builder, call.builder.subtract(pair.a, pair.b), is_zero), ElementType::boolean};
}

Value where(Call& call) {
  const bool is_condition = call.any(0).meaning == Meaning::condition;
  const Tensor& test = is_condition ? call.any(0) : call.constant(0);
  const Dims dims = common_dims(test.dims, common_dims(call.elements(1).dims, call.elements(2).dims));
  call.broadcast_to_rank(dims.size());
  const Tensor tests = broadcast(test, dims);
  Value result(broadcast(call.elements(1), dims), call.elements(1).type);
  const Tensor otherwise = broadcast(call.elements(2), dims);
  if (is_condition) {
    if (const auto softplus = softplus_with_threshold(call.builder, tests, result, otherwise)) return *softplus;
    throw InputError("a choice that depends on the input is supported only as the threshold of a softplus");
  }
  for (std::size_t i = 0; i < result.size(); ++i) {
    if (tests.terms[i] == Term{}) result.terms[i] = otherwise.terms[i];
  }
  return result;
}

/// (x - offset) * scale.
Value scaler(Call& call) {
  Tensor x = call.as_reals(0);
  if (x.rank() != 1 && x.rank() != 2) throw InputError("its input must have one or two axes");
  const Dims dims = x.dims;
  if (const auto offsets = call.list("offset")) x = call.builder.subtract(x, broadcast(*offsets, dims));
  if (const auto factors = call.list("scale")) x = call.builder.multiply(x, broadcast(*factors, dims));
  return x;
}

/// (x - mean) / sqrt(variance + epsilon) * gain + bias, per channel.
Value batch_normalization(Call& call) {
  const auto statistics = std::span(call.node.outputs).subspan(1);
  if (call.flag("training_mode") || (call.opset < 7 && !call.flag("is_test")) ||
      !std::ranges::all_of(statistics, &std::string::empty)) {
    throw InputError("it is in training mode; export the model in evaluation mode");
  }
  call.ignore({"momentum", "spatial"});
  Builder& builder = call.builder;
  const Tensor& x = call.reals(0);
  const Coefficient epsilon = call.number("epsilon", 1e-5F);
  const Tensor factors =
      builder.multiply(call.constant(1), each_constant(builder, call.constant(4), [&](const auto& v) {
                         if (!(v + epsilon).is_positive()) throw InputError("a variance plus epsilon is not positive");
                         return square_root(v + epsilon).reciprocal();
                       }));
  const Tensor shifts = builder.subtract(call.constant(2), builder.multiply(call.constant(3), factors));
  const auto per_channel = [&](const Tensor& t) {
    return broadcast(aligned(t, x.rank() > 1 ? 1 : 0, x.rank()), x.dims);
  };
  return builder.add(builder.multiply(x, per_channel(factors)), per_channel(shifts));
}

}  // namespace

Tensor aligned(Tensor tensor, std::size_t axis, std::size_t rank) {
  if (axis + tensor.rank() > rank)
    throw InputError("a tensor of shape " + to_string(tensor.dims) + " has too many axes");
  tensor.dims.insert(tensor.dims.begin(), axis, 1);
  tensor.dims.resize(rank, 1);
  return tensor;
}

Operators arithmetic_operators() {
  return {{"Add", add},
          {"BatchNormalization", batch_normalization},
          {"Div", divide},
          {"Equal", equal},
          {"Greater", compare<1>},
          {"Less", compare<-1>},
          {"Log", logarithm},
          {"Max", extreme_of_all<1>},
          {"Mean", mean},
          {"Min", extreme_of_all<-1>},
          {"Mul", multiply},
          {"Neg", negate},
          {"Pow", power},
          {"Reciprocal", reciprocal},
          {"Sqrt", root},
          {"Sub", subtract},
          {"Sum", sum},
          {"Where", where},
          {"ai.onnx.ml.Scaler", scaler}};
}

}  // namespace squasher::onnx_import
