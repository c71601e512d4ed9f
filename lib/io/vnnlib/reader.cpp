#include <fmt/format.h>

#include <charconv>
#include <map>

#include "io/text.hpp"
#include "io/vnnlib/expression.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/vnnlib.hpp"

namespace squasher {
namespace vnnlib {
namespace {

using Kind = LinearCondition::Kind;
using Items = std::span<const Expression>;

/// About 10^10000.
constexpr std::int64_t max_number_bits = 33300;

std::optional<std::size_t> whole_number(std::string_view digits) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return error == std::errc{} && end == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

/// "[1, 5]", "[]" or nothing at all.
std::optional<std::vector<std::size_t>> index_list(std::string_view text) {
  std::vector<std::size_t> indices;
  if (text.empty() || text == "[]") return indices;
  if (!text.starts_with('[') || !text.ends_with(']')) return {};
  for (std::size_t start = 1; start < text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size() - 1);
    const std::optional<std::size_t> index = whole_number(trim(text.substr(start, end - start)));
    if (!index) return {};
    indices.push_back(*index);
    start = end + 1;
  }
  return indices;
}

/// The model's inputs or its outputs.
struct Side {
  std::string_view noun;
  /// Inputs are numbered from 0, and outputs after them.
  std::size_t first;
  /// By unit, the word that declares it.
  std::vector<std::string_view> declarations;
  std::size_t declared = 0;
  std::string_view last_declaration = {};
};

struct Tensor {
  std::size_t first;
  std::vector<std::size_t> shape;
};

struct Linear {
  std::map<std::size_t, Rational> weights = {};
  Rational constant = {};
};

class Reader {
 public:
  Reader(std::string_view text, std::size_t inputs, std::size_t outputs)
      : text_(text),
        inputs_{"input", 0, std::vector<std::string_view>(inputs)},
        outputs_{"output", inputs, std::vector<std::string_view>(outputs)} {}

  Property read() {
    for (const Expression& command : parse_expressions(text_)) obey(command);
    for (const Side* side : {&inputs_, &outputs_}) {
      if (side->declared == side->declarations.size()) continue;
      refuse(text_, side->declared > 0 ? side->last_declaration : text_,
             fmt::format("the file declares {}, but the model has {}", counted(side->declared, side->noun),
                         side->declarations.size()));
    }
    Property property = multiplied_out();
    for (const UnsafeSet& set : property.unsafe) {
      for (std::size_t j = 0; j < set.box.size(); ++j) {
        if (set.box[j].is_finite()) continue;
        const std::string_view name = inputs_.declarations[j];
        refuse(text_, name,
               fmt::format("{}{} has no {} bound; every input needs both", quote(name),
                           has_network_ ? fmt::format(", at place {},", j) : "", set.box[j].low ? "upper" : "lower"));
      }
    }
    return property;
  }

 private:
  [[noreturn]] void fail(const Expression& place, std::string_view complaint) const {
    refuse(text_, place.word, complaint);
  }

  Property multiplied_out() const {
    try {
      return never(unsafe_, InputBox(inputs_.declarations.size()), outputs_.declarations.size());
    } catch (const InputError& error) {
      refuse(text_, last_choice_, error.what());
    }
  }

  void obey(const Expression& command) {
    const std::string_view head = command.head();
    const Items rest = Items(command.items).subspan(head.empty() ? 0 : 1);
    if (head == "assert") {
      if (rest.size() != 1) fail(command, "an assertion has exactly one condition");
      unsafe_.parts.push_back(condition(rest[0]));
    } else if (head == "declare-const" || head == "declare-fun") {
      declare_constant(command, rest);
    } else if (head == "declare-network") {
      declare_network(command, rest);
    } else if (head == "vnnlib-version") {
      if (rest.size() != 1 || !(rest[0].word.starts_with("<2.") || rest[0].word.starts_with("<1."))) {
        fail(command, "only versions <1.0> and <2.0> of VNN-LIB are known");
      }
    } else if (!is_one_of(head, {"set-logic", "set-info", "set-option", "check-sat", "get-model", "exit"})) {
      fail(command, quote(head) + " is no command of VNN-LIB; expected declare-const, declare-network or assert");
    }
  }

  void declare(Side& side, const Expression& name, std::size_t first, std::size_t count,
               std::vector<std::size_t> shape) {
    if (first >= side.declarations.size() || count > side.declarations.size() - first) {
      fail(name, fmt::format("{} does not fit the model, which has {}", quote(name.word),
                             counted(side.declarations.size(), side.noun)));
    }
    if (!side.declarations[first].empty() ||
        !tensors_.try_emplace(name.word, Tensor{side.first + first, std::move(shape)}).second) {
      fail(name, quote(name.word) + " is declared twice");
    }
    std::fill_n(&side.declarations[first], count, name.word);
    side.declared += count;
    side.last_declaration = name.word;
  }

  void declare_constant(const Expression& command, Items rest) {
    const bool is_function = command.head() == "declare-fun";
    if (rest.size() != (is_function ? 3 : 2) || rest.back().word != "Real" || has_network_ ||
        (is_function && !(rest[1].is_list() && rest[1].items.empty()))) {
      fail(command, "write a declaration as (declare-const X_0 Real), and not beside declare-network");
    }
    const std::string_view name = rest[0].word;
    const bool is_input = name.starts_with("X_");
    const auto index = is_input || name.starts_with("Y_") ? whole_number(name.substr(2)) : std::nullopt;
    if (!index) fail(rest[0], quote(name) + " is neither an input X_0, X_1, ... nor an output Y_0, Y_1, ...");
    declare(is_input ? inputs_ : outputs_, rest[0], *index, 1, {});
  }

  void declare_network(const Expression& command, Items rest) {
    if (!tensors_.empty()) fail(command, "only one network can be declared, and not beside declare-const");
    if (rest.empty() || rest[0].is_list()) fail(command, "a network needs a name");
    has_network_ = true;
    for (const Expression& tensor : rest.subspan(1)) {
      const bool is_input = tensor.head() == "declare-input";
      if (!is_input && tensor.head() != "declare-output") {
        fail(tensor, quote(tensor.head()) + " is not supported; a network can have declare-input and declare-output");
      }
      Side& side = is_input ? inputs_ : outputs_;
      const std::vector<Expression>& items = tensor.items;
      const auto shape = items.size() == 4 || items.size() == 5 ? index_list(items[3].word) : std::nullopt;
      if (!shape || items[1].is_list() ||
          !is_one_of(items[2].word, {"real", "float16", "bfloat16", "float32", "float64"})) {
        fail(tensor, "write a tensor as (declare-input X float32 [1,5]), with a real or floating-point type");
      }
      if (items.size() == 5 && side.declared > 0) {
        fail(tensor, "several tensors are matched by their order, so leave out their names in the model");
      }
      std::size_t count = 1;
      for (const std::size_t extent : *shape) {
        if (extent == 0) fail(tensor, "a tensor cannot be empty");
        count = std::min(count * std::min(extent, Graph::max_units + 1), Graph::max_units + 1);
      }
      declare(side, items[1], side.declared, count, *shape);
    }
  }

  LinearCondition condition(const Expression& expression) {
    if (expression.word == "true" || expression.word == "false")
      return {expression.word == "true" ? Kind::all : Kind::any};
    const std::string_view head = expression.head();
    const Items rest = Items(expression.items).subspan(head.empty() ? 0 : 1);
    if (head == "not" && rest.size() == 1) return !condition(rest[0]);
    if ((head == "and" || head == "or") && !rest.empty()) {
      if (head == "or") last_choice_ = expression.word;
      LinearCondition joined{head == "and" ? Kind::all : Kind::any};
      for (const Expression& part : rest) joined.parts.push_back(condition(part));
      return joined;
    }
    if (head == "=>" && rest.size() == 2) return {Kind::any, {}, {!condition(rest[0]), condition(rest[1])}};
    if (head == "!=" && rest.size() == 2) return !comparison("=", rest);
    if (is_one_of(head, {"<=", ">=", "<", ">", "=", "=="}) && rest.size() >= 2) return comparison(head, rest);
    fail(expression,
         "expected a condition, such as (<= X_0 1), (and ...) or (or ...), but found " +
             quote(expression.is_list() ? fmt::format("({} ...) with {}", head, counted(rest.size(), "operand"))
                                        : std::string(expression.word)));
  }

  [[nodiscard]] LinearCondition comparison(std::string_view relation, Items operands) const {
    LinearCondition all;
    for (std::size_t k = 1; k < operands.size(); ++k) {
      Linear excess = linear(operands[k - 1]);
      add(excess, -1, linear(operands[k]), operands[k]);
      LinearInequality at_least{.constant = std::move(excess.constant), .is_strict = relation == ">"};
      for (auto& [unit, weight] : excess.weights) {
        if (weight.sign() == 0) continue;
        const bool is_input = unit < outputs_.first;
        (is_input ? at_least.inputs : at_least.outputs)
            .push_back({is_input ? unit : unit - outputs_.first, std::move(weight)});
      }
      if (relation[0] != '>') {
        LinearCondition& at_most = all.parts.emplace_back(LinearCondition{Kind::inequality, !at_least});
        at_most.inequality.is_strict = relation == "<";
      }
      if (relation[0] != '<') all.parts.push_back({Kind::inequality, std::move(at_least)});
    }
    return all;
  }

  void add(Linear& total, const Rational& factor, const Linear& term, const Expression& place) const {
    const auto add_one = [&](Rational& sum, const Rational& number) {
      sum += factor * number;
      if (sum.numerator().bit_length() + sum.denominator().bit_length() > 4 * max_number_bits) {
        fail(place, "a number grows beyond 40000 digits");
      }
    };
    add_one(total.constant, term.constant);
    for (const auto& [unit, weight] : term.weights) add_one(total.weights[unit], weight);
  }

  [[nodiscard]] Linear linear(const Expression& expression) const {
    if (!expression.is_list()) return word(expression);
    const std::string_view head = expression.head();
    if (!is_one_of(head, {"+", "-", "*", "/"}) || expression.items.size() < (head == "/" ? 3 : 2)) {
      fail(expression, "expected a number, a variable, or +, -, * or / with operands, but found " + quote(head));
    }
    const Items rest = Items(expression.items).subspan(1);
    Linear result;
    add(result, head == "-" && rest.size() == 1 ? -1 : 1, linear(rest[0]), rest[0]);
    for (const Expression& operand : rest.subspan(1)) {
      Linear next = linear(operand);
      if (head == "+" || head == "-") {
        add(result, head == "+" ? 1 : -1, next, operand);
        continue;
      }
      if (head == "*" && result.weights.empty()) std::swap(result, next);
      if (!next.weights.empty()) fail(operand, "this is not linear: a variable is multiplied or divided by another");
      if (head == "/" && next.constant.sign() == 0) fail(operand, "this divides by 0");
      add(result, head == "*" ? next.constant : 1 / next.constant, std::exchange(result, {}), operand);
    }
    return result;
  }

  [[nodiscard]] Linear word(const Expression& expression) const {
    const std::string_view name = expression.word.substr(0, expression.word.find('['));
    const auto found = tensors_.find(name);
    if (found == tensors_.end()) {
      const std::optional<Exact> number = Exact::try_parse(expression.word);
      if (!number) fail(expression, quote(expression.word) + " is neither a finite number nor a declared variable");
      if (number->sign() != 0 && !std::isnormal(number->to_double()) &&
          std::abs(number->to_interval(default_precision).approx_log2()) > max_number_bits) {
        fail(expression, "give numbers between 1e-10000 and 1e10000 in size, or 0");
      }
      return {.constant = number->to_rational()};
    }
    const auto& [first, shape] = found->second;
    const auto indices = index_list(expression.word.substr(name.size()));
    if (!indices || !std::ranges::equal(*indices, shape, std::less())) {
      fail(expression, fmt::format("{} is not within the shape [{}]", quote(expression.word), fmt::join(shape, ",")));
    }
    std::size_t place = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) place = place * shape[axis] + (*indices)[axis];
    return {.weights = {{first + place, 1}}};
  }

  std::string_view text_;
  Side inputs_;
  Side outputs_;
  std::map<std::string_view, Tensor> tensors_;
  bool has_network_ = false;
  LinearCondition unsafe_;
  /// Where to point if the alternatives are too many.
  std::string_view last_choice_ = text_;
};

}  // namespace
}  // namespace vnnlib

Property parse_vnnlib(std::string_view text, std::size_t inputs, std::size_t outputs) {
  if (text.size() > max_vnnlib_bytes) throw InputError("a property may have at most 64 MiB");
  std::string storage;
  return vnnlib::Reader(as_utf8(text, storage), inputs, outputs).read();
}

Property read_vnnlib(const std::filesystem::path& path, std::size_t inputs, std::size_t outputs) {
  const std::string text = read_file(path, {.max_bytes = max_vnnlib_bytes});
  return naming(path.string(), [&] { return parse_vnnlib(text, inputs, outputs); });
}

}  // namespace squasher
