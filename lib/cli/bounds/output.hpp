#pragma once

// What `bounds` prints for either paper.

#include <optional>
#include <span>
#include <string>

#include "cli/command.hpp"
#include "squasher/io/json_writer.hpp"
#include "squasher/theory/conditions.hpp"

namespace squasher::cli {

/// All digits of a number up to 10^20, and beyond that its last zeros as an exponent: "25e2672".
[[nodiscard]] std::string exact_size_text(const Integer& n);
/// The same for a number with one digit before its zeros, and else six digits after "about".
[[nodiscard]] std::string size_text(const Integer& n);

/// "holds", "fails" or "undecided".
[[nodiscard]] std::string_view condition_text(Verdict verdict);

/// A blank line, the heading, and a table.
void print_quantities(std::string_view heading, std::span<const Quantity> quantities);
void print_conditions(std::string_view heading, std::span<const ConditionAtN> conditions);

/// One field per quantity, in the object that is open.
void write_quantities(JsonWriter& json, std::span<const Quantity> quantities);
/// An array of objects with `id`, `verdict`, `from` (null if none is proved), `statement` and `purpose`.
void write_conditions(JsonWriter& json, std::span<const ConditionAtN> conditions);

[[nodiscard]] Option plot_option();
/// Writes the file that --plot names, if it was given.
void save_plot(const Arguments& arguments, const std::string& title, std::span<const ConditionAtN> conditions,
               const Integer& n, const std::optional<Integer>& n0);

}  // namespace squasher::cli
