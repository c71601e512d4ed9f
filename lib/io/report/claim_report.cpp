#include "squasher/io/claim_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/report/claim_graph.hpp"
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
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 70rem; margin: 2rem auto;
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
.proved, .cited, .sampled, .erratum, .unexpected { padding: 0 .4rem; border-radius: .25rem; }
.proved { background: #dafbe1; color: #116329; fill: #dafbe1; }
.cited { background: #ddf4ff; color: #0550ae; fill: #ddf4ff; }
.sampled { background: #eaeef2; fill: #eaeef2; }
.graph { font-size: 14px; text-anchor: middle; }
.graph .status { font-size: 11px; fill: #57606a; }
.graph rect, .arrow { stroke: #57606a; }
.arrow { fill: none; }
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
  if (!checked.result.as_expected())
    return html("<span class=\"unexpected\">{}, not as expected</span>", finding_text(checked));
  return html("<span class=\"{}\">{}</span>", checked.claim.erratum ? "erratum" : "sampled", finding_text(checked));
}

std::string formal_badge(const Claim& claim) {
  if (claim.erratum) return "";
  return html("<span class=\"{}\">{}</span>", style_of(claim.formal.status), formal_text(claim));
}

std::string overview(std::span<const CheckedClaim> claims) {
  std::string text =
      "<div class=\"wide\"><table>\n<tr><th>Claim</th><th>About</th><th>In general</th><th>This "
      "check</th><th>Scope</th>"
      "<th>Sharpness</th><th>Mutants</th></tr>\n";
  for (const CheckedClaim& checked : claims) {
    const auto& [claim, result] = checked;
    text += html("<tr><td><a href=\"#{0}\">{0}</a></td><td>{1}</td><td>", claim.id, claim.title) + formal_badge(claim) +
            "</td><td>" + badge(checked) +
            html("</td><td>{}</td><td>{}</td><td>{}</td></tr>\n", to_string(claim.scope),
                 sharpness_text(result.sharpness), mutants_text(checked));
  }
  text += "</table></div>\n<dl class=\"quiet\">\n";
  for (const Scope scope : {Scope::cases, Scope::box, Scope::all_n}) {
    text += html("<dt>{}</dt><dd>{}</dd>\n", to_string(scope), meaning_of(scope));
  }
  return text +
         "<dt>in Coq</dt><dd>the proof assistant Coq has checked a proof for all inputs, of the statement with its "
         "repairs</dd>\n"
         "<dt>sharpness</dt><dd>the largest ratio reached, in the statement's own conclusion, of the side that should "
         "be smaller to the other</dd>\n"
         "<dt>mutant</dt><dd>a false variant that the same check must refute</dd>\n"
         "<dt>erratum</dt><dd>a printed statement or step that is expected to fail, with its "
         "repair</dd>\n</dl>\n";
}

std::string conclusions(const ClaimResult& result) {
  if (result.conclusions.empty()) return "";
  std::string text = "<dt>Checked</dt><dd><table><tr><th>Conclusion</th><th>On the cases</th><th>Sharpness</th></tr>\n";
  for (const ConclusionResult& part : result.conclusions) {
    text += html("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n", part.name, finding_text(part.verdict),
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
  if (!claim.erratum) {
    text += "<dt>In general</dt><dd>" + formal_badge(claim) + html(" <code>{}</code></dd>\n", claim.formal.theorem);
    for (const std::string& premise : claim.formal.assumes) text += html("<dd>Assumes: {}</dd>\n", premise);
  }
  text += "<dt>This check</dt><dd>" + badge(checked) + "</dd>\n";
  text += html("<dt>Scope</dt><dd><b>{}</b>. {}</dd>\n", to_string(claim.scope), claim.coverage);
  if (!claim.assumptions.empty()) text += "<dt>Assumes</dt>";
  for (const std::string& assumption : claim.assumptions) text += html("<dd>{}</dd>\n", assumption);
  if (!claim.cited.empty()) text += "<dt>The check cites</dt>";
  for (const std::string& theorem : claim.cited) text += html("<dd>{}</dd>\n", theorem);
  text += conclusions(result) + evidence(checked) + "</dl>\n";
  if (claim.figures) {
    for (const Figure& figure : claim.figures()) text += picture(figure);
  }
  return text + "</section>\n";
}

std::vector<const CheckedClaim*> claims_of(const Paper& paper, std::span<const CheckedClaim> claims) {
  std::vector<const CheckedClaim*> own;
  for (const CheckedClaim& checked : claims) {
    if (checked.claim.id.starts_with(paper.id + '.')) own.push_back(&checked);
  }
  return own;
}

std::string sources(std::span<const Paper> papers, std::span<const CheckedClaim> claims) {
  std::string text;
  for (const Paper& paper : papers) {
    if (!claims_of(paper, claims).empty()) text += html("<dt>{}</dt><dd>{}</dd>\n", paper.id, paper.citation);
  }
  if (text.empty()) return text;
  return "<dl>\n" + text +
         "</dl>\n<p>Later versions of a paper may differ. Language models wrote the checks, the Coq proofs and the "
         "list of "
         "errata, and no person has refereed them. Coq checks a proof, not that its statement is the paper's.</p>\n";
}

std::string structure_and_errata(const Paper& paper, std::span<const CheckedClaim> claims) {
  const std::vector<const CheckedClaim*> own = claims_of(paper, claims);
  if (own.empty()) return "";
  std::string text;
  if (const std::string graph = dependency_graph(own); !graph.empty()) {
    text += html("<section>\n<h2>{} <small>which result rests on which</small></h2>\n", paper.id) + graph +
            "\n</section>\n";
  }
  text += html("<section>\n<h2>{} <small>all errata</small></h2>\n", paper.id) +
          "<table>\n<tr><th></th><th>Where</th><th>Kind</th><th>What is wrong</th><th>Repair</th></tr>\n";
  for (const auto& [id, place, kind, evidence, repair] : paper.errata) {
    text +=
        html("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n", id, place, kind, evidence, repair);
  }
  return text + "</table>\n</section>\n";
}

}  // namespace

std::string to_html(std::span<const CheckedClaim> claims, const std::string& origin, std::span<const Paper> papers) {
  const auto expected = std::ranges::count_if(claims, [](const CheckedClaim& c) { return c.result.as_expected(); });
  std::string page(page_start);
  page += html("<h1>{} of {} claims as expected</h1>\n<p class=\"quiet\">{}</p>\n", expected, claims.size(), origin);
  page += sources(papers, claims) + overview(claims);
  for (const Paper& paper : papers) page += structure_and_errata(paper, claims);
  for (const CheckedClaim& checked : claims) page += section(checked);
  return page + "</body>\n</html>\n";
}

}  // namespace squasher
