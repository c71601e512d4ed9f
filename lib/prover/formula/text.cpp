#include "prover/formula/text.hpp"

#include "prover/formula/node.hpp"

namespace squasher {

using prover::Operation;

namespace {

enum Level { sum, product, sign, power, atom };

class Printer {
 public:
  Printer(std::span<const std::string> names, std::size_t max_length) : names_(names), max_length_(max_length) {}

  std::string text_of(const Formula& formula) && {
    print(formula, sum);
    return text_.size() > max_length_ ? text_.substr(0, max_length_) + "..." : std::move(text_);
  }

 private:
  /// With brackets if it binds less tightly than `least`.
  void print(const Formula& formula, Level least) {
    if (text_.size() > max_length_) return;
    const Level level = level_of(formula);
    if (level < least) text_ += '(';
    print_bare(formula);
    if (level < least) text_ += ')';
  }

  static bool is_square_root(prover::Function function) { return function == prover::Function{Operation::power, 1, 2}; }

  static Level level_of(const Formula& formula) {
    const prover::Function function = formula.node().function;
    switch (function.operation) {
      case Operation::number:
        if (prover::number_text(*formula.number()).find('/') != std::string::npos) return product;
        return formula.number()->sign() < 0 ? sign : atom;
      case Operation::add:
      case Operation::subtract:
        return sum;
      case Operation::multiply:
      case Operation::divide:
        return product;
      case Operation::negate:
        return sign;
      case Operation::power:
        return is_square_root(function) ? atom : power;
      case Operation::general_power:
        return power;
      default:
        return atom;
    }
  }

  void print_infix(const Formula& a, Level left, std::string_view symbol, const Formula& b, Level right) {
    print(a, left);
    text_ += symbol;
    print(b, right);
  }

  void print_call(std::string_view name, const std::vector<Formula>& operands) {
    text_ += name;
    for (const Formula& operand : operands) {
      text_ += &operand == operands.data() ? "(" : ", ";
      print(operand, sum);
    }
    text_ += ')';
  }

  void print_bare(const Formula& formula) {
    const prover::Function function = formula.node().function;
    const std::vector<Formula>& x = formula.node().operands;
    const auto index = static_cast<std::size_t>(function.numerator);
    switch (function.operation) {
      case Operation::number:
        text_ += prover::number_text(*formula.number());
        break;
      case Operation::enclosure:
        text_ += to_string(std::get<Interval>(formula.node().constant), 6);
        break;
      case Operation::pi:
        text_ += "pi";
        break;
      case Operation::variable:
        text_ += index < names_.size() ? names_[index] : "x" + std::to_string(index + 1);
        break;
      case Operation::add:
        return print_infix(x[0], sum, " + ", x[1], product);
      case Operation::subtract:
        return print_infix(x[0], sum, " - ", x[1], product);
      case Operation::multiply:
        return print_infix(x[0], product, "*", x[1], power);
      case Operation::divide:
        return print_infix(x[0], product, "/", x[1], power);
      case Operation::general_power:
        return print_infix(x[0], atom, "^", x[1], atom);
      case Operation::negate:
        text_ += '-';
        return print(x[0], power);
      case Operation::power:
        if (is_square_root(function)) return print_call("sqrt", x);
        return print_infix(x[0], atom, "^", Formula(Rational(function.numerator, function.denominator)), atom);
      case Operation::odd_root:
        return print_call("root", {x[0], Formula(index)});
      case Operation::polygamma:
        return print_call("polygamma", {Formula(index), x[0]});
      default:
        return print_call(name_of(function.operation), x);
    }
  }

  std::span<const std::string> names_;
  std::size_t max_length_;
  std::string text_;
};

}  // namespace

std::string_view prover::name_of(Operation operation) {
  switch (operation) {
    case Operation::min:
      return "min";
    case Operation::max:
      return "max";
    case Operation::atan2:
      return "atan2";
    case Operation::abs:
      return "abs";
    case Operation::exp:
      return "exp";
    case Operation::expm1:
      return "expm1";
    case Operation::log:
      return "log";
    case Operation::log1p:
      return "log1p";
    case Operation::sin:
      return "sin";
    case Operation::cos:
      return "cos";
    case Operation::tan:
      return "tan";
    case Operation::asin:
      return "asin";
    case Operation::acos:
      return "acos";
    case Operation::atan:
      return "atan";
    case Operation::sinh:
      return "sinh";
    case Operation::cosh:
      return "cosh";
    case Operation::tanh:
      return "tanh";
    case Operation::asinh:
      return "asinh";
    case Operation::acosh:
      return "acosh";
    case Operation::atanh:
      return "atanh";
    case Operation::erf:
      return "erf";
    case Operation::erfc:
      return "erfc";
    case Operation::lgamma:
      return "lgamma";
    case Operation::sigmoid:
      return "sigmoid";
    default:
      return {};
  }
}

std::string prover::number_text(const Rational& number) {
  std::string fraction = number.to_string();
  if (number.is_integer() && fraction.size() < 22) return fraction;
  std::string decimal = to_string(Interval(number, Bits{256}), 40);
  if (decimal.front() == '[') decimal = to_short_string(Interval(number, Bits{256}), 40);
  if (const std::size_t point = decimal.find('.'); point != std::string::npos) {
    const std::size_t end = std::min(decimal.find('e'), decimal.size());
    const std::size_t last = decimal.find_last_not_of('0', end - 1);
    const std::size_t keep = last == point ? point : last + 1;
    decimal.erase(keep, end - keep);
  }
  const std::optional<Exact> read = Exact::try_parse(decimal);
  return decimal.size() <= fraction.size() + 2 && read && *read == Exact(number) ? decimal : fraction;
}

std::string to_string(const Formula& formula, std::span<const std::string> names, std::size_t max_length) {
  return Printer(names, max_length).text_of(formula);
}

std::string to_string(const Relation& inequality, std::span<const std::string> names) {
  return to_string(inequality.left, names) + (inequality.strict ? " < " : " <= ") + to_string(inequality.right, names);
}

}  // namespace squasher
