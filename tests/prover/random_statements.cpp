// Random statements, many of them nearly tight, touching or partly undefined. Arb, which shares no code with the
// prover, evaluates each at many points and must contradict no verdict.

#include <fmt/format.h>

#include <map>

#include "squasher/prover/prove.hpp"
#include "squasher/scalars/random.hpp"
#include "support/catch.hpp"

// After the others.
#include "support/arb.hpp"

#include <arb_hypgeom.h>

using namespace squasher;
using testing::Arb;

namespace {

constexpr slong bits = 400;

/// A formula's text, with its own way to Arb's value. That is not finite where it is undefined.
struct Expression {
  std::string text;
  std::function<Arb(const std::vector<Arb>&)> value;
};

using Unary = void (*)(arb_ptr, arb_srcptr, slong);
using Binary = void (*)(arb_ptr, arb_srcptr, arb_srcptr, slong);

void arb_sigmoid(arb_ptr y, arb_srcptr x, slong precision) {
  arb_neg(y, x);
  arb_exp(y, y, precision);
  arb_add_ui(y, y, 1, precision);
  arb_inv(y, y, precision);
}

const std::vector<std::pair<std::string, Unary>> functions{
    {"exp", arb_exp},
    {"log", arb_log},
    {"sqrt", arb_sqrt},
    {"sigmoid", arb_sigmoid},
    {"abs", [](arb_ptr y, arb_srcptr x, slong) { arb_abs(y, x); }},
    {"sin", arb_sin},
    {"cos", arb_cos},
    {"atan", arb_atan},
    {"tanh", arb_tanh},
    {"log1p", arb_log1p},
    {"expm1", arb_expm1},
    {"cosh", arb_cosh},
    {"sinh", arb_sinh},
    {"tan", arb_tan},
    {"asin", arb_asin},
    {"acos", arb_acos},
    {"asinh", arb_asinh},
    {"acosh", arb_acosh},
    {"atanh", arb_atanh},
    {"erf", arb_hypgeom_erf},
    {"erfc", arb_hypgeom_erfc},
    {"lgamma", arb_lgamma}};
const std::map<std::string, Binary> operators{{"+", arb_add}, {"-", arb_sub},   {"*", arb_mul},  {"/", arb_div},
                                              {"^", arb_pow}, {"min", arb_min}, {"max", arb_max}};

Expression number(const Rational& c) {
  return {"(" + c.to_string() + ")", [x = Arb(c)](const std::vector<Arb>&) { return x; }};
}

/// Not finite if an operand is not, although Arb bounds the sine of anything.
Expression call(std::size_t index, const Expression& a) {
  return {functions[index].first + "(" + a.text + ")", [index, a](const std::vector<Arb>& x) {
            Arb y = a.value(x);
            if (arb_is_finite(y.get()) != 0) functions[index].second(y.get(), Arb(y).get(), bits);
            return y;
          }};
}

Expression join(const Expression& a, const std::string& symbol, const Expression& b) {
  return {symbol.size() > 1 ? fmt::format("{}({}, {})", symbol, a.text, b.text)
                            : fmt::format("({} {} {})", a.text, symbol, b.text),
          [a, b, operation = operators.at(symbol)](const std::vector<Arb>& x) {
            Arb y = a.value(x);
            Arb z = b.value(x);
            if (arb_is_finite(z.get()) == 0) return z;
            if (arb_is_finite(y.get()) != 0) operation(y.get(), Arb(y).get(), z.get(), bits);
            return y;
          }};
}

struct Axis {
  std::optional<Rational> low;
  std::optional<Rational> high;
  bool low_open = false;
  bool high_open = false;
  bool whole = false;

  [[nodiscard]] bool contains(const Rational& x) const {
    return (!low || (low_open ? *low < x : *low <= x)) && (!high || (high_open ? x < *high : x <= *high)) &&
           (!whole || x.is_integer());
  }
};

using Point = std::vector<Rational>;

std::vector<Arb> to_arb(const Point& point) { return {point.begin(), point.end()}; }

class RandomStatement {
 public:
  explicit RandomStatement(std::uint64_t serial) : random_(17, serial) {
    for (std::size_t count = 1 + random_.index(5) / 3 + random_.index(12) / 11; count > 0; --count)
      axes.push_back(axis());
    for (const Axis& side : axes) anchor_.push_back(side.low && one_in(2) ? *side.low : coordinate(side, true));
    for (int k = 0; k < 60; ++k) {
      Point& point = points.emplace_back();
      for (std::size_t i = 0; i < axes.size(); ++i)
        point.push_back(k == 0 ? anchor_[i] : k % 3 == 0 ? near(anchor_[i]) : coordinate(axes[i], k < 20));
    }
    if (one_in(4)) condition = join(expression(1 + static_cast<int>(random_.index(2))), "-", small_number());
    strict = one_in(4);
    gap = claim();
  }

  [[nodiscard]] std::string text() const {
    std::string ranges;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const Axis& side = axes[i];
      ranges += fmt::format("{}{}v{} in {}{}, {}{}", i == 0 ? "" : ", ", side.whole ? "integer " : "", i,
                            side.low_open ? '(' : '[', side.low ? side.low->to_string() : "-inf",
                            side.high ? side.high->to_string() : "inf", side.high_open ? ')' : ']');
    }
    return fmt::format("for {}{}: {} {} 0", ranges, condition ? " if " + condition->text + " >= 0" : "", gap.text,
                       strict ? ">" : ">=");
  }

  [[nodiscard]] bool is_in_box(const Point& point) const {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      if (!axes[i].contains(point[i])) return false;
    }
    return true;
  }
  [[nodiscard]] bool is_surely_inside(const Point& point) const {
    return is_in_box(point) && (!condition || arb_is_nonnegative(condition->value(to_arb(point)).get()) != 0);
  }

  std::vector<Axis> axes;
  std::vector<Point> points;
  std::optional<Expression> condition;
  Expression gap;
  bool strict = false;

 private:
  bool one_in(std::size_t n) { return random_.index(n) == 0; }
  Rational small() {
    const std::int64_t numerator = random_.integer(-6, 6);
    return {numerator, random_.integer(1, 4)};
  }
  Expression small_number() { return number(small()); }
  Rational tiny() { return ldexp(Rational(one_in(2) ? 1 : -1), -random_.integer(3, 70)); }
  Rational near(const Rational& x) { return x + tiny(); }

  Axis axis() {
    Axis side{one_in(2) ? Rational() : small(), {}, one_in(4), one_in(4), one_in(8)};
    side.high = *side.low + abs(small()) + (side.whole ? Rational(3) : Rational(1, 4));
    if (one_in(3)) side.high.reset();
    if (one_in(8)) side.low.reset();
    return side;
  }

  Rational coordinate(const Axis& side, bool simple) {
    const Rational share =
        simple ? Rational(random_.integer(0, 12), 12) : Rational(random_.integer(0, 1 << 20), 1 << 20);
    const Rational far = ldexp(share, simple ? 2 : random_.integer(0, 12));
    Rational x = side.low && side.high ? *side.low + share * (*side.high - *side.low)
                 : side.low            ? *side.low + far
                 : side.high           ? *side.high - far
                 : one_in(2)           ? far
                                       : -far;
    if (simple && one_in(6)) x = 0;
    return side.whole ? Rational(ceil(x)) : x;
  }

  Expression variable(std::size_t i) {
    return {"v" + std::to_string(i), [i](const std::vector<Arb>& x) { return x[i]; }};
  }

  Expression expression(int depth) {
    if (depth == 0) return variable(random_.index(axes.size()));
    const Expression a = expression(depth - 1);
    const std::size_t kind = random_.index(20);
    if (kind < 8) return call(random_.index(one_in(3) ? functions.size() : 9), a);
    if (kind < 10) return join(a, "^", number(one_in(3) ? small() : Rational(random_.integer(2, 3))));
    const Expression b = one_in(3) ? small_number() : expression(static_cast<int>(random_.index(depth)));
    const std::array<const char*, 10> symbols{
        "+", "+", "-", "-", "*", "*", "*", "/", one_in(2) ? "min" : "max", one_in(3) ? "^" : "/"};
    return join(a, symbols.at(kind - 10), b);
  }

  /// The expression at the anchor, as a constant that is still a formula.
  Expression at_anchor(const Expression& f) const {
    std::string text = f.text;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const std::string name = "v" + std::to_string(i);
      for (std::size_t place = 0; (place = text.find(name)) != std::string::npos;)
        text.replace(place, 2, number(anchor_[i]).text);
    }
    return {text, [value = f.value(to_arb(anchor_))](const std::vector<Arb>&) { return value; }};
  }

  /// The least of the values at the points, as a double.
  Rational least_of(const Expression& f) const {
    std::optional<double> least;
    for (const Point& point : points) {
      const Arb y = f.value(to_arb(point));
      const double value = arf_get_d(arb_midref(y.get()), ARF_RND_NEAR);
      if (std::abs(value) < 1e30 && arb_is_finite(y.get()) != 0 && is_surely_inside(point))
        least = std::min(value, least.value_or(value));
    }
    return Rational(least.value_or(0));
  }

  Expression claim() {
    const Expression f = expression(1 + static_cast<int>(random_.index(3)));
    const Expression sign = number(one_in(2) ? 1 : -1);
    const Expression shift = number(one_in(3) ? tiny() : Rational());
    const Expression offset = join(variable(0), "-", number(anchor_[0]));
    switch (random_.index(6)) {
      case 0:
        return join(f, "-", expression(2));
      case 1:
        return join(f, "-", number(least_of(f) + tiny()));
      case 2:
        return join(join(sign, "*", join(f, "-", at_anchor(f))), "+", shift);
      case 3:
        return join(join(join(f, "-", at_anchor(f)), "*", join(offset, "*", sign)), "+", shift);
      default: {
        // A function against its tangent at 0, which is x, with a multiple of the square.
        const std::size_t index = std::array{5U, 7U, 8U, 9U, 10U, 12U, 13U, 14U, 16U, 18U}.at(random_.index(10));
        const Expression u = one_in(2) ? offset : f;
        const Expression bend = join(number(Rational(random_.integer(0, 3), 2)), "*", join(u, "^", number(2)));
        const Expression g = join(join(sign, "*", join(call(index, u), "-", u)), "+", bend);
        return join(one_in(4) ? join(g, "/", expression(1)) : g, "+", shift);
      }
    }
  }

  RandomStream random_;
  Point anchor_;
};

struct Counts {
  std::map<std::string, int> verdicts;
  int points = 0;
};

/// Arb gives no value where it cannot tell, as at sqrt(1/3 - 1/3). So a proof is contradicted only if the prover's own
/// intervals agree that there is none.
bool is_surely_undefined(const Statement& statement, const Point& point) {
  std::vector<Interval> x;
  for (const Rational& value : point) x.emplace_back(value, Bits{400});
  try {
    static_cast<void>(statement.conclusion.inequality.right.enclose(x, Bits{400}));
    return false;
  } catch (const std::domain_error&) {
    return true;
  }
}

void check_against_arb(std::uint64_t serial, Counts& counts) {
  const RandomStatement random(serial);
  const std::string text = random.text();
  CAPTURE(serial, text);
  const Statement statement = parse_statement(text);
  const Answer answer = prove(statement, {.effort = 0.0015, .threads = 1});
  ++counts.verdicts[answer.is_undefined ? "undefined" : to_string(answer.verdict)];
  if (answer.verdict == Verdict::refuted) {
    const std::vector<Arb> x = to_arb(answer.point);
    CHECK(random.is_in_box(answer.point));
    CHECK((random.strict ? arb_is_positive : arb_is_nonnegative)(random.gap.value(x).get()) == 0);
    if (random.condition) CHECK(arb_is_negative(random.condition->value(x).get()) == 0);
  }
  if (answer.verdict != Verdict::proved) return;
  if (answer.explanation.size() > 1) ++counts.verdicts["proved with rules"];
  for (const Point& point : random.points) {
    if (!random.is_surely_inside(point)) continue;
    const Arb gap = random.gap.value(to_arb(point));
    CAPTURE(point, gap);
    ++counts.points;
    if ((random.strict ? arb_is_nonpositive : arb_is_negative)(gap.get()) != 0) FAIL_CHECK("proved, but false here");
    if (arb_is_finite(gap.get()) == 0) CHECK_FALSE(is_surely_undefined(statement, point));
  }
}

void check_many(std::uint64_t first, int count) {
  Counts counts;
  for (int k = 0; k < count; ++k) check_against_arb(first + k, counts);
  for (const auto& [verdict, seen] : counts.verdicts) fmt::print("{}: {}\n", verdict, seen);
  CHECK(counts.verdicts["proved"] > count / 10);
  CHECK(counts.verdicts["proved with rules"] > count / 200);
  CHECK(counts.verdicts["refuted"] > count / 10);
  CHECK(counts.verdicts["undefined"] > count / 40);
  CHECK(counts.points > 2 * count);
}

}  // namespace

TEST_CASE("Arb contradicts no verdict on 2000 random statements", "[prove]") { check_many(1'000'000, 2000); }

TEST_CASE("Arb contradicts no verdict on 100,000 random statements", "[.long]") {
  const std::uint64_t block = GENERATE(range(0, 10));
  check_many(10'000 * block, 10'000);
}
