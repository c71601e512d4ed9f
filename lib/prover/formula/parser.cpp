// Builds statements from what the grammar matches, on a stack.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <variant>

#include "prover/formula/grammar.hpp"
#include "squasher/prover/statement.hpp"

namespace squasher {
namespace {

namespace g = prover::grammar;
using Kind = Predicate::Kind;
/// What a rule matched, as a piece of the whole text.
using Match = std::string_view;

const std::map<std::string_view, Formula (*)(const Formula&)> unary_functions{
    {"abs", abs},
    {"exp", exp},
    {"expm1", expm1},
    {"log", log},
    {"log1p", log1p},
    {"sin", sin},
    {"cos", cos},
    {"tan", tan},
    {"asin", asin},
    {"acos", acos},
    {"atan", atan},
    {"sinh", sinh},
    {"cosh", cosh},
    {"tanh", tanh},
    {"asinh", asinh},
    {"acosh", acosh},
    {"atanh", atanh},
    {"erf", erf},
    {"erfc", erfc},
    {"lgamma", lgamma},
    {"sigmoid", sigmoid},
    {"square", square},
    {"sqrt", sqrt},
    {"cbrt", cbrt},
    {"log2", log2},
    {"log10", log10},
    {"log_sigmoid", log_sigmoid},
    {"sigmoid_complement", sigmoid_complement},
    {"sigmoid_slope", sigmoid_slope},
    {"ln", log},
    {"arcsin", asin},
    {"arccos", acos},
    {"arctan", atan},
    {"relu", [](const Formula& x) { return max(x, 0); }},
    {"softplus", [](const Formula& x) { return log1p(exp(x)); }},
    {"gamma", [](const Formula& x) { return exp(lgamma(x)); }},
    {"factorial", [](const Formula& x) { return exp(lgamma(x + 1)); }}};

const std::map<std::string_view, Formula (*)(const Formula&, const Formula&)> binary_functions{
    {"min", min},
    {"max", max},
    {"pow", pow},
    {"atan2", atan2},
    {"root", [](const Formula& x, const Formula& degree) {
       const Rational* n = degree.number();
       if (n == nullptr || !n->is_integer() || *n < 1 || *n > 1 << 20) {
         throw InputError("the degree of a root must be a whole number from 1 to 2^20");
       }
       return root(x, static_cast<int>(n->numerator().to_int64()));
     }}};

/// A mistake that already names its place.
struct Mistake : InputError {
  using InputError::InputError;
};

class Reader {
 public:
  Reader(std::string_view text, std::span<const std::string> names) : text_(text) {
    if (text.size() > max_formula_length) throw InputError("the text is longer than 100000 bytes");
    for (const std::string& name : names) indices_.try_emplace(name, indices_.size());
  }

  template <class Whole>
  Statement read() &&;

  /// Points at the start of `place`, which must lie in the text.
  [[noreturn]] void fail(Match place, std::string_view complaint) const {
    const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    constexpr std::size_t shown = 70;
    const auto offset = static_cast<std::size_t>(place.data() - text_.data());
    std::size_t first = offset > shown ? offset - shown : 0;
    while (first < offset && !starts_character(text_[first])) ++first;
    std::size_t last = std::min(text_.size(), offset + shown);
    while (last < text_.size() && !starts_character(text_[last])) ++last;
    std::string excerpt(text_.substr(first, last - first));
    std::ranges::replace_if(
        excerpt, [](char byte) { return byte >= 0 && byte < ' '; }, ' ');
    throw Mistake(fmt::format("column {}: {}\n  {}\n  {:>{}}",
                              std::ranges::count_if(text_.substr(0, offset), starts_character) + 1, complaint, excerpt,
                              '^', std::ranges::count_if(text_.substr(first, offset - first), starts_character) + 1));
  }

  template <const char* What>
  void on(g::Missing<What> /*rule*/, Match place) const {
    const char next = place.data() == text_.data() + text_.size() ? ' ' : *place.data();
    const bool juxtaposed = (next == '(' || (next >= 'a' && next <= 'z')) && !stack_.empty() && What != g::a_colon;
    fail(place, fmt::format("expected {}{}", What, juxtaposed ? "; a product needs its '*'" : ""));
  }

  void on(g::Mark<g::Deeper> /*rule*/, Match place) {
    if (++nesting_ > max_formula_nesting) fail(place, "more than 200 brackets, signs or exponents inside each other");
  }
  void on(g::Mark<g::Shallower> /*rule*/, Match /*place*/) { --nesting_; }

  void on(g::Number /*rule*/, Match digits) {
    const Exact number = Exact::parse(digits);
    constexpr int max_exponent = 33220;
    if (number.sign() != 0 && std::abs(number.to_interval(default_precision).binary_exponent()) > max_exponent) {
      fail(digits, "a number must lie between 1e-10000 and 1e10000 in size; write a power, such as 10^20000");
    }
    stack_.emplace_back(Formula(number));
  }

  void on(g::Name /*rule*/, Match name) {
    if (const auto found = indices_.find(name); found != indices_.end()) {
      stack_.emplace_back(Formula::variable(found->second));
    } else if (name == "pi" || name == "π" || name == "e") {
      stack_.emplace_back(name == "e" ? exp(Formula(1)) : Formula::pi());
    } else if (name == "inf") {
      fail(name, "-inf can only start a range, and inf can only end one");
    } else {
      const bool is_function = unary_functions.contains(name) || binary_functions.contains(name);
      fail(name,
           is_function ? fmt::format("'{0}' needs brackets: {0}(...)", name) : fmt::format("unknown name '{}'", name));
    }
  }

  void on(g::Callee /*rule*/, Match name) {
    if (!unary_functions.contains(name) && !binary_functions.contains(name)) {
      fail(name, indices_.contains(name) ? fmt::format("'{}' is no function; a product needs its '*'", name)
                                         : fmt::format("unknown function '{}'", name));
    }
    calls_.emplace_back(name, stack_.size());
  }

  void on(g::Call /*rule*/, Match call) {
    const auto [name, base] = calls_.back();
    calls_.pop_back();
    const std::size_t count = stack_.size() - base;
    const bool unary = unary_functions.contains(name);
    if (unary ? count != 1 : count < 2 || (count > 2 && name != "min" && name != "max")) {
      fail(call, fmt::format("'{}' takes {}", name, unary ? "one argument" : "two arguments"));
    }
    if (unary) stack_.emplace_back(unary_functions.at(name)(pop_formula(call)));
    while (stack_.size() > base + 1) combine(call, binary_functions.at(name));
  }

  void on(g::Bars /*rule*/, Match place) { stack_.emplace_back(abs(pop_formula(place))); }
  void on(g::Factorial /*rule*/, Match place) {
    stack_.emplace_back(unary_functions.at("factorial")(pop_formula(place)));
  }
  void on(g::Negation /*rule*/, Match place) { stack_.emplace_back(-pop_formula(place)); }
  void on(g::Exponent /*rule*/, Match place) { combine(place, pow); }
  void on(g::Times /*rule*/, Match place) { combine(place, operator*); }
  void on(g::Over /*rule*/, Match place) { combine(place, operator/); }
  void on(g::Plus /*rule*/, Match place) { combine(place, operator+); }
  void on(g::Less /*rule*/, Match place) { combine(place, operator-); }

  void on(g::Relation /*rule*/, Match symbol) { relations_.push_back(symbol); }

  /// a <= b < c means a <= b and b < c.
  void on(g::Chain /*rule*/, Match chain) {
    std::vector<Predicate> links;
    Formula right = pop_formula(chain);
    for (; !relations_.empty() && relations_.back().data() >= chain.data(); relations_.pop_back()) {
      const Formula left = pop_formula(relations_.back());
      links.push_back(related(left, relations_.back(), right));
      right = left;
    }
    std::ranges::reverse(links);
    stack_.emplace_back(links.size() == 1 ? links.front() : Predicate{Kind::all, links});
  }

  void on(g::Not /*rule*/, Match place) { stack_.emplace_back(pop_condition(place).negated()); }
  void on(g::And /*rule*/, Match place) { join(place, Kind::all); }
  void on(g::Or /*rule*/, Match place) { join(place, Kind::any); }

  void on(g::Whole /*rule*/, Match /*place*/) { range_.is_integer = true; }
  void on(g::NewName /*rule*/, Match name) { new_names_.push_back(name); }
  void on(g::LowBracket /*rule*/, Match bracket) { range_.low.open = bracket == "("; }
  void on(g::HighBracket /*rule*/, Match bracket) { range_.high.open = bracket == ")"; }
  void on(g::LowEnd /*rule*/, Match place) {
    if (!stack_.empty()) range_.low.value = pop_formula(place);
  }
  void on(g::HighEnd /*rule*/, Match place) {
    if (!stack_.empty()) range_.high.value = pop_formula(place);
  }

  void on(g::Start /*rule*/, Match start) {
    range_.low = {pop_formula(start), start.starts_with('>') && !start.starts_with(">=")};
    const Rational* number = range_.low.value->number();
    const bool looks_real = (number != nullptr && !number->is_integer()) ||
                            std::ranges::any_of(new_names_, [](Match x) { return x == "x" || x == "y" || x == "z"; });
    if (looks_real && !range_.is_integer) {
      fail(start,
           fmt::format("this form is for integers; write '{0} in [START, inf)' for reals, or 'integer {0} >= START'",
                       new_names_.back()));
    }
    range_.is_integer = true;
  }

  void on(g::Declaration /*rule*/, Match /*place*/) {
    for (const Match name : std::exchange(new_names_, {})) declare(name, range_);
    range_ = {};
  }

  void on(g::Large /*rule*/, Match /*place*/) {
    declare(new_names_.back(), {.name = {}, .low = {Formula(1)}, .is_integer = true});
    statement_.for_large = true;
  }

  void on(g::Proviso /*rule*/, Match place) { statement_.condition.parts.push_back(pop_condition(place)); }
  void on(g::Conclusion /*rule*/, Match place) { statement_.conclusion = pop_condition(place); }

 private:
  Formula pop_formula(Match place) {
    if (!std::holds_alternative<Formula>(stack_.back())) fail(place, "expected a number here, not a condition");
    Formula top = std::get<Formula>(std::move(stack_.back()));
    stack_.pop_back();
    return top;
  }

  Predicate pop_condition(Match place) {
    if (!std::holds_alternative<Predicate>(stack_.back())) fail(place, "expected a comparison, with <=, <, >= or >");
    Predicate top = std::get<Predicate>(std::move(stack_.back()));
    stack_.pop_back();
    return top;
  }

  void combine(Match place, Formula (*operation)(const Formula&, const Formula&)) {
    const Formula right = pop_formula(place);
    stack_.emplace_back(operation(pop_formula(place), right));
  }

  void join(Match place, Kind kind) {
    Predicate right = pop_condition(place);
    Predicate left = pop_condition(place);
    if (left.kind != kind) left = {kind, {left}};
    left.parts.push_back(std::move(right));
    stack_.emplace_back(std::move(left));
  }

  static Predicate related(const Formula& a, Match symbol, const Formula& b) {
    if (symbol == "<=" || symbol == "≤" || symbol == "<") return Predicate::of({a, b, symbol == "<"});
    if (symbol == ">=" || symbol == "≥" || symbol == ">") return Predicate::of({b, a, symbol == ">"});
    const Predicate equal{Kind::all, {Predicate::of(leq(a, b)), Predicate::of(leq(b, a))}};
    return symbol.starts_with('=') ? equal : equal.negated();
  }

  /// An end that depends on earlier variables becomes a condition.
  void declare(Match name, Variable variable) {
    if (indices_.size() == Statement::max_variables) fail(name, "more than 64 variables");
    const Formula x = Formula::variable(indices_.size());
    if (!indices_.try_emplace(std::string(name), indices_.size()).second) {
      fail(name, fmt::format("'{}' already has a range", name));
    }
    for (End* end : {&variable.low, &variable.high}) {
      if (!end->value || end->value->variable_count() == 0) continue;
      const Relation bound =
          end == &variable.low ? Relation{*end->value, x, end->open} : Relation{x, *end->value, end->open};
      statement_.condition.parts.push_back(Predicate::of(bound));
      *end = {};
    }
    variable.name = name;
    statement_.variables.push_back(std::move(variable));
  }

  std::string_view text_;
  std::map<std::string, std::size_t, std::less<>> indices_;
  std::vector<std::variant<Formula, Predicate>> stack_;
  /// The open calls, each with the height of the stack below its arguments.
  std::vector<std::pair<Match, std::size_t>> calls_;
  std::vector<Match> relations_;
  int nesting_ = 0;
  std::vector<Match> new_names_;
  Variable range_;
  Statement statement_;
};

template <class Rule>
struct Action : tao::pegtl::nothing<Rule> {};

template <class Rule>
requires requires(Reader& reader) { reader.on(Rule(), Match()); }
struct Action<Rule> {
  template <class Input>
  static void apply(const Input& input, Reader& reader) {
    try {
      reader.on(Rule(), input.string_view());
    } catch (const Mistake&) {
      throw;
    } catch (const InputError& error) {
      reader.fail(input.string_view(), error.what());
    }
  }
};

template <class Whole>
Statement Reader::read() && {
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(text_.data(), text_.size(), "");
  tao::pegtl::parse<Whole, Action>(input, *this);
  return std::move(statement_);
}

}  // namespace

Predicate parse_condition(std::string_view text, std::span<const std::string> names) {
  return Reader(text, names).read<g::WholeCondition>().conclusion;
}

Statement parse_statement(std::string_view text) { return Reader(text, {}).read<g::WholeStatement>(); }

std::vector<std::string> Statement::names() const {
  std::vector<std::string> list;
  list.reserve(variables.size());
  for (const Variable& variable : variables) list.push_back(variable.name);
  return list;
}

}  // namespace squasher
