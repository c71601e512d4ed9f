#include "io/vnnlib/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tao/pegtl.hpp>

#include "io/text.hpp"
#include "squasher/io/vnnlib.hpp"

namespace squasher::vnnlib {
namespace {

namespace peg = tao::pegtl;

// The grammar is flat, so that deep nesting cannot exhaust the stack.
struct Comment : peg::seq<peg::one<';'>, peg::star<peg::not_one<'\n', '\r'>>> {};
struct Open : peg::one<'('> {};
struct Close : peg::one<')'> {};
struct Indices : peg::seq<peg::one<'['>, peg::star<peg::sor<peg::digit, peg::blank, peg::one<','>>>, peg::one<']'>> {};
struct Quoted : peg::seq<peg::one<'"'>, peg::star<peg::not_one<'"', '\n'>>, peg::one<'"'>> {};
struct Letter : peg::not_one<'(', ')', ';', ' ', '\t', '\n', '\r', '\v', '\f'> {};
struct Word : peg::sor<Quoted, peg::plus<peg::sor<Indices, Letter>>> {};
struct File : peg::until<peg::eof, peg::sor<peg::space, Comment, Open, Close, Word>> {};

struct State {
  std::string_view text;
  /// The lists that are open, after one for the whole file.
  std::vector<Expression> open = {Expression{}};
};

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <>
struct Action<Open> {
  static void apply(const auto& input, State& state) {
    if (state.open.size() > max_vnnlib_nesting) {
      refuse(state.text, input.string_view(), fmt::format("more than {} parentheses are open", max_vnnlib_nesting));
    }
    state.open.push_back({input.string_view()});
  }
};

template <>
struct Action<Close> {
  static void apply(const auto& input, State& state) {
    if (state.open.size() == 1) refuse(state.text, input.string_view(), "this ')' closes nothing");
    state.open[state.open.size() - 2].items.push_back(std::move(state.open.back()));
    state.open.pop_back();
  }
};

template <>
struct Action<Word> {
  static void apply(const auto& input, State& state) {
    if (state.open.size() == 1) {
      refuse(state.text, input.string_view(),
             quote(input.string_view()) + " stands outside all parentheses; is this a VNN-LIB file?");
    }
    state.open.back().items.push_back({input.string_view()});
  }
};

}  // namespace

std::vector<Expression> parse_expressions(std::string_view text) {
  State state{text};
  peg::memory_input<peg::tracking_mode::lazy> input(text.data(), text.size(), "");
  peg::parse<peg::must<File>, Action>(input, state);
  if (state.open.size() > 1) refuse(text, state.open[1].word, "this '(' is never closed");
  return std::move(state.open[0].items);
}

void refuse(std::string_view text, std::string_view place, std::string_view complaint) {
  throw InputError(fmt::format("line {}: {}", 1 + std::count(text.data(), place.data(), '\n'), complaint));
}

}  // namespace squasher::vnnlib
