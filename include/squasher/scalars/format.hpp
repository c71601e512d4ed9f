#pragma once

// Opt-in: fmt::format for the scalars. "{:.12}" gives an enclosure 12 significant digits, rounded outward, and "{}"
// all that its precision has. Fill, alignment and width are as for strings: "{:>30.12}".

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "squasher/core/fixed_text.hpp"
#include "squasher/scalars/convert.hpp"
#include "squasher/scalars/real_concept.hpp"

namespace squasher::detail {

template <class T>
concept PrintedExactly =
    std::same_as<T, Verdict> || std::same_as<T, Integer> || std::same_as<T, Rational> || std::same_as<T, Exact>;

template <class T>
concept PrintedOutward = std::same_as<T, Interval> || BallScalar<T>;

/// A `Fixed`, whose text is exact too.
template <class T>
concept PrintedWithoutHeap = requires(const T& a) {
  T::fraction_bits;
  to_text(a).c_str();
};

/// Takes the precision for itself, since a string's formatter would cut the text there.
class DigitsFormatter {
 public:
  constexpr auto parse(fmt::format_parse_context& context) {
    const auto* const end = std::find(context.begin(), context.end(), '}');
    if (std::find(context.begin(), end, '{') != end) throw fmt::format_error("write width and precision as numbers");
    const auto* first_digit = end;
    while (first_digit != context.begin() && first_digit[-1] >= '0' && first_digit[-1] <= '9') --first_digit;
    const bool has_precision = first_digit != end && first_digit != context.begin() && first_digit[-1] == '.';
    if (has_precision && end - first_digit > 7) throw fmt::format_error("the precision is too large");
    for (const auto* digit = first_digit; has_precision && digit != end; ++digit)
      digits_ = 10 * digits_ + (*digit - '0');
    const auto* const layout_end = has_precision ? first_digit - 1 : end;
    if (layout_end != context.begin() && layout_end[-1] >= 'A')
      throw fmt::format_error("a squasher number takes no type letter");
    fmt::format_parse_context layout({context.begin(), static_cast<std::size_t>(layout_end - context.begin())});
    if (layout_.parse(layout) != layout_end)
      throw fmt::format_error("a squasher number takes [fill][align][width][.digits]");
    return end;
  }

  template <class T, class Context>
  auto format(const T& value, Context& context) const {
    if constexpr (PrintedExactly<T>) {
      return layout_.format(std::string_view(to_string(value)), context);
    } else if constexpr (std::same_as<T, Interval>) {
      return layout_.format(to_string(value, digits_), context);
    } else if constexpr (PrintedWithoutHeap<T>) {
      return layout_.format(std::string_view(to_text(value).c_str()), context);
    } else if constexpr (LooksLikeReal<T>) {
      return layout_.format(value.str(digits_), context);
    } else {
      return format(value.to_interval(), context);
    }
  }

 private:
  fmt::formatter<std::string_view> layout_;
  int digits_ = 0;
};

}  // namespace squasher::detail

template <class T>
requires squasher::detail::PrintedExactly<T> || squasher::detail::PrintedOutward<T> ||
    squasher::detail::LooksLikeReal<T> || squasher::detail::PrintedWithoutHeap<T>
struct fmt::formatter<T, char> : squasher::detail::DigitsFormatter {
};
