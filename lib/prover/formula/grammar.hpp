#pragma once

// The syntax of statements. Formulas and conditions share one ladder of precedence, so that an opening bracket needs no
// backtracking; the reader tells them apart.

#include <tao/pegtl.hpp>

namespace squasher::prover::grammar {

using namespace tao::pegtl;

struct Blanks : star<sor<space, utf8::one<0xA0>, seq<one<'#'>, until<eolf>>>> {};
template <class Rule>
struct Token : seq<Rule, Blanks> {};
template <char... Characters>
struct Symbol : Token<string<Characters...>> {};
template <char... Characters>
struct Word : Token<keyword<Characters...>> {};

/// Never matches: its action reports what was expected here.
template <const char* What>
struct Missing : success {};
template <class Rule, const char* What>
struct Expect : sor<Rule, Missing<What>> {};

inline constexpr char an_operand[] = "a number, a name or '('";
inline constexpr char a_bracket[] = "')'";
inline constexpr char a_bar[] = "'|'";
inline constexpr char a_comma[] = "','";
inline constexpr char a_name[] = "the name of a variable";
inline constexpr char a_range[] = "'in [LOW, HIGH]', or '>= START' for integers";
inline constexpr char a_range_start[] = "'[' or '('";
inline constexpr char a_range_end[] = "']' or ')'";
inline constexpr char a_colon[] = "':'";
inline constexpr char the_end[] = "an operator or the end";

/// Does nothing but call the action with this tag.
template <class Tag>
struct Mark : success {};
struct Deeper;
struct Shallower;
template <class Rule>
struct Nested : seq<Mark<Deeper>, Rule, Mark<Shallower>> {};

struct Minus : Token<utf8::one<'-', 0x2212>> {};
struct Letter : sor<identifier_first, utf8::ranges<0x391, 0x3C9>> {};
struct Identifier : seq<Letter, star<sor<Letter, digit>>> {};
struct Number : seq<sor<seq<plus<digit>, opt<one<'.'>, star<digit>>>, seq<one<'.'>, plus<digit>>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>> {};

struct Expression;
struct Signed;
struct Sum;
struct Name : Identifier {};
struct Callee : Identifier {};
struct Call : seq<at<Token<Identifier>, one<'('>>, Token<Callee>, Symbol<'('>, list<Nested<Expression>, Symbol<','>>,
                  Expect<Symbol<')'>, a_bracket>> {};
struct Brackets : seq<Symbol<'('>, Nested<Expression>, Expect<Symbol<')'>, a_bracket>> {};
struct Bars : seq<Symbol<'|'>, Nested<Sum>, Expect<Symbol<'|'>, a_bar>> {};
struct Operand : Expect<sor<Token<Number>, Call, Token<Name>, Brackets, Bars>, an_operand> {};
struct Factorial : seq<one<'!'>, not_at<one<'='>>, Blanks> {};
struct Exponent : seq<sor<Symbol<'^'>, Symbol<'*', '*'>>, Nested<Signed>> {};
struct Negation : seq<Minus, Nested<Signed>> {};
struct Signed : sor<Negation, seq<opt<Symbol<'+'>>, Operand, opt<Factorial>, opt<Exponent>>> {};
struct Times : seq<Token<utf8::one<'*', 0xB7, 0xD7>>, Signed> {};
struct Over : seq<Symbol<'/'>, Signed> {};
struct Product : seq<Signed, star<sor<Times, Over>>> {};
struct Plus : seq<Symbol<'+'>, Product> {};
struct Less : seq<Minus, Product> {};
struct Sum : seq<Product, star<sor<Plus, Less>>> {};

struct Relation : sor<seq<one<'<', '>', '!', '='>, one<'='>>, utf8::one<'<', '>', '=', 0x2260, 0x2264, 0x2265>> {};
struct Link : seq<Token<Relation>, Sum> {};
struct Chain : plus<Link> {};
struct Literal;
struct Not : seq<Word<'n', 'o', 't'>, Nested<Literal>> {};
struct Literal : sor<Not, seq<Sum, opt<Chain>>> {};
struct And : seq<Word<'a', 'n', 'd'>, Literal> {};
struct Conjunction : seq<Literal, star<And>> {};
struct Or : seq<Word<'o', 'r'>, Conjunction> {};
struct Expression : seq<Conjunction, star<Or>> {};

struct Infinity
    : Token<sor<keyword<'i', 'n', 'f'>, keyword<'i', 'n', 'f', 'i', 'n', 'i', 't', 'y'>, utf8::one<0x221E>>> {};
struct FiniteEnd : Sum {};
struct LowBracket : one<'[', '('> {};
struct HighBracket : one<']', ')'> {};
struct LowEnd : sor<seq<Minus, Infinity>, FiniteEnd> {};
struct HighEnd : sor<seq<opt<Symbol<'+'>>, Infinity>, FiniteEnd> {};
struct Span : seq<Expect<Token<LowBracket>, a_range_start>, LowEnd, Expect<Symbol<','>, a_comma>, HighEnd,
                  Expect<Token<HighBracket>, a_range_end>> {};
struct Start : seq<sor<Symbol<'>', '='>, Token<utf8::one<'>', 0x2265>>>, Sum> {};
struct NewName : Identifier {};
struct Whole : sor<Word<'i', 'n', 't', 'e', 'g', 'e', 'r'>, Word<'i', 'n', 't', 'e', 'g', 'e', 'r', 's'>> {};
struct Declaration : seq<opt<Whole>, list<Expect<Token<NewName>, a_name>, Symbol<','>>,
                         Expect<sor<seq<sor<Word<'i', 'n'>, Token<utf8::one<0x2208>>>, Span>, Start>, a_range>> {};
struct Large : seq<Word<'l', 'a', 'r', 'g', 'e'>, Expect<Token<NewName>, a_name>> {};
struct Proviso : seq<Word<'i', 'f'>, Expression> {};
struct Quantifier : seq<Word<'f', 'o', 'r'>, opt<Word<'a', 'l', 'l'>>,
                        sor<Large, seq<list<Declaration, Symbol<','>>, opt<Proviso>>>, Expect<Symbol<':'>, a_colon>> {};

struct Conclusion : seq<Expression, Expect<eof, the_end>> {};
struct WholeCondition : seq<Blanks, Conclusion> {};
struct WholeStatement : seq<Blanks, opt<Quantifier>, Conclusion> {};

}  // namespace squasher::prover::grammar
