#include "squasher/io/claim_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "squasher/io/plot.hpp"

namespace squasher {
namespace {

constexpr std::string_view page_start = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>squasher verify</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 62rem; margin: 2rem auto;
       padding: 0 1rem; }
h2 { font-size: 1.15rem; margin-bottom: .3rem; }
h2 small, .quiet, dt, th { color: #57606a; font-weight: normal; }
section { border-top: 1px solid #d0d7de; margin-top: 2rem; }
table { border-collapse: collapse; font-size: .92rem; }
th, td { text-align: left; vertical-align: top; padding: .2rem 1rem .2rem 0; border-bottom: 1px solid #eaeef2; }
.wide { overflow-x: auto; }
.wide table { width: 100%; }
.wide td:not(:nth-child(2)) { white-space: nowrap; }
dl { display: grid; grid-template-columns: 8.5rem minmax(0, 1fr); gap: .35rem 1rem; }
dt { grid-column: 1; }
dd { grid-column: 2; margin: 0; }
code { font-size: .85rem; overflow-wrap: anywhere; }
a { color: #0550ae; text-decoration: none; }
svg { max-width: 100%; height: auto; }
.proved, .erratum, .unexpected { padding: 0 .4rem; border-radius: .25rem; }
.proved { background: #dafbe1; color: #116329; }
.erratum { background: #fff1c2; color: #6c4400; }
.unexpected { background: #cf222e; color: #fff; }
@media (max-width: 40rem) { dl { display: block; } dd { margin-bottom: .5rem; } }
</style>
</head>
<body>
)";

/// fmt::format, with every argument escaped. `markup` itself is ours.
template <class... Texts>
std::string html(std::string_view markup, const Texts&... texts) {
  return fmt::format(fmt::runtime(markup), escape_markup(fmt::format("{}", texts))...);
}

std::string badge(const CheckedClaim& checked) {
  const ClaimResult& result = checked.result;
  if (!result.as_expected())
    return html("<span class=\"unexpected\">{}, not as expected</span>", to_string(result.verdict));
  const std::optional<Erratum>& erratum = checked.claim.erratum;
  if (erratum)
    return html("<span class=\"erratum\">{}: {}</span>", to_string(result.verdict), to_string(erratum->kind));
  return html("<span class=\"proved\">{}</span>", to_string(result.verdict));
}

std::string overview(std::span<const CheckedClaim> claims) {
  std::string text =
      "<div class=\"wide\"><table>\n<tr><th>Claim</th><th>About</th><th>Verdict</th><th>Scope</th><th>Cases</th>"
      "<th>Sharpness</th><th>Mutants</th></tr>\n";
  for (const CheckedClaim& checked : claims) {
    const auto& [claim, result] = checked;
    text += html("<tr><td><a href=\"#{0}\">{0}</a></td><td>{1}</td><td>", claim.id, claim.title) + badge(checked) +
            html("</td><td>{}{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n", to_string(claim.scope),
                 claim.cited.empty() ? "" : ", cited", result.cases, sharpness_text(result.sharpness),
                 mutants_text(checked));
  }
  text += "</table></div>\n<dl class=\"quiet\">\n";
  for (const Scope scope : {Scope::cases, Scope::box, Scope::all_n}) {
    text += html("<dt>{}</dt><dd>{}</dd>\n", to_string(scope), meaning_of(scope));
  }
  return text +
         "<dt>cited</dt><dd>rests on a theorem from elsewhere that is not checked</dd>\n"
         "<dt>sharpness</dt><dd>the largest ratio reached of the side that should be smaller to the other</dd>\n"
         "<dt>mutant</dt><dd>a false variant that the same check must refute</dd>\n"
         "<dt>erratum</dt><dd>a printed statement or step that is expected to be refuted, with its "
         "repair</dd>\n</dl>\n";
}

std::string conclusions(const ClaimResult& result) {
  if (result.conclusions.empty()) return "";
  std::string text = "<dt>Checked</dt><dd><table><tr><th>Conclusion</th><th>Verdict</th><th>Sharpness</th></tr>\n";
  for (const ConclusionResult& part : result.conclusions) {
    text += html("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n", part.name, to_string(part.verdict),
                 sharpness_text(part.sharpness));
  }
  return text + "</table></dd>\n";
}

std::string evidence(const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  std::string text;
  if (result.witness && result.verdict != Verdict::proved) {
    text += html("<dt>{}</dt><dd>{}<br><code>{}</code></dd>\n",
                 result.verdict == Verdict::refuted ? "Counterexample" : "Open case",
                 failure_text(result.witness->outcome), to_string(result.witness->given));
  }
  for (const Note& note : result.notes) text += html("<dt>Value</dt><dd>{}: {}</dd>\n", note.name, note.text);
  if (claim.erratum) return text + html("<dt>Repair</dt><dd>{}</dd>\n", claim.erratum->repair);
  if (!result.mutants.empty()) text += "<dt>Mutants</dt>";
  for (const MutantResult& mutant : result.mutants) {
    text += html(
        mutant.counterexample ? "<dd>{}: refuted</dd>\n" : "<dd>{}: <span class=\"unexpected\">survived</span></dd>\n",
        mutant.description);
  }
  return text;
}

std::string picture(const Figure& figure) {
  Plot plot{.title = figure.title, .x = {figure.x_label}, .y = {figure.y_label}};
  for (const Figure::Curve& curve : figure.curves) {
    Series& series = plot.series.emplace_back(Series{curve.name});
    for (const auto& [x, y] : curve.points) series.points.push_back({x, y});
  }
  return to_svg(plot);
}

std::string section(const CheckedClaim& checked) {
  const auto& [claim, result] = checked;
  std::string text = html("<section id=\"{0}\">\n<h2>{0} <small>{1}</small></h2>\n<dl>\n<dt>{2}</dt><dd>{3}</dd>\n",
                          claim.id, claim.title, claim.erratum ? "As printed" : "Statement", claim.statement);
  text += "<dt>Verdict</dt><dd>" + badge(checked) +
          html(", with {} case{} tried</dd>\n", result.cases, result.cases == 1 ? "" : "s");
  text += html("<dt>Scope</dt><dd><b>{}</b>. {}</dd>\n", to_string(claim.scope), claim.coverage);
  if (!claim.assumptions.empty()) text += "<dt>Assumes</dt>";
  for (const std::string& assumption : claim.assumptions) text += html("<dd>{}</dd>\n", assumption);
  if (!claim.cited.empty()) text += "<dt>Cited, not checked</dt>";
  for (const std::string& theorem : claim.cited) text += html("<dd>{}</dd>\n", theorem);
  text += conclusions(result) + evidence(checked) + "</dl>\n";
  if (claim.figures) {
    for (const Figure& figure : claim.figures()) text += picture(figure);
  }
  return text + "</section>\n";
}

}  // namespace

std::string to_html(std::span<const CheckedClaim> claims, const std::string& origin) {
  const auto expected = std::ranges::count_if(claims, [](const CheckedClaim& c) { return c.result.as_expected(); });
  std::string page(page_start);
  page += html("<h1>{} of {} claims as expected</h1>\n<p class=\"quiet\">{}</p>\n", expected, claims.size(), origin);
  page += overview(claims);
  for (const CheckedClaim& checked : claims) page += section(checked);
  return page + "</body>\n</html>\n";
}

}  // namespace squasher
