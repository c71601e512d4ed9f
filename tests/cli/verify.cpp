#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "support/catch.hpp"

using nlohmann::json;

namespace {

bool mentions(const std::string& text, const std::string& phrase) { return text.find(phrase) != std::string::npos; }

std::string case_text(const std::string& claim, const std::string& values) {
  return R"({"format": "squasher-case", "version": 1, "claim": ")" + claim + R"(", "values": {)" + values + "}}";
}

}  // namespace

TEST_CASE("verify checks the regression paper, and every case that it saves replays", "[verify]") {
  const ScratchFolder folder;
  const ProgramRun run =
      run_squasher({"verify", "regression", "--seed", "2", "--json", "--save-cases", folder.path("cases")});
  CHECK(run.status == 0);
  const json claims = run.json()["claims"];
  CHECK(claims.size() == 21);
  for (const json& claim : claims) {
    CAPTURE(claim["id"]);
    CHECK(claim["verdict"] == claim["expected"]);
    CHECK(claim["cases"] > 0);
    CHECK(claim["formal"]["status"] == (claim.contains("kind") ? "none" : "proved"));
    CHECK(claim["mutant_refuted"] == true);
    CHECK(claim["sharpness"] > 0);
    CHECK((claim["sharpness"] <= 1) == (claim["verdict"] == "proved"));
    const std::string file = folder.path("cases/" + claim["id"].get<std::string>() + ".json");
    CHECK(run_squasher({"verify", "--case", file, "--json"}).json()["claims"][0]["verdict"] == claim["verdict"]);
  }
  const ProgramRun mutant = run_squasher({"verify", "--case", folder.path("cases/regression.lemma8.mutant2.json")});
  CHECK(mutant.status == 0);
  CHECK(mentions(mutant.out, "refuted on this case"));

  const ProgramRun other =
      run_squasher({"verify", "regression.lemma7", "--case", folder.path("cases/regression.E1.json")});
  CHECK(other.status == 1);
  CHECK(mentions(other.out, "the hypothesis \"(32) for j = d+1, ..., 2d\" fails: it needs 24 <= 0.25"));
}

TEST_CASE("verify says proved only of what Coq has checked", "[verify]") {
  const std::string text = run_squasher({"verify", "regression.lemma9", "regression.theorem2", "regression.E8"}).out;
  for (const char* phrase : {"proved in Coq: Squasher.regression.Lemma9.lemma9", "holds on 201 cases",
                             "conditions hold from n0", "slip; the result stands"}) {
    CAPTURE(phrase);
    CHECK(mentions(text, phrase));
  }
  for (std::size_t at = text.find("proved"); at != std::string::npos; at = text.find("proved", at + 1)) {
    CHECK(text.substr(at, 13) == "proved in Coq");
  }
  CHECK_FALSE(mentions(text, "refuted: slip"));
}

TEST_CASE("verify prints the same on any number of threads", "[verify]") {
  const auto with = [](const char* threads) {
    const ProgramRun run =
        run_squasher({"verify", "regression.lemma5", "regression.lemma8", "--json", "--threads", threads});
    REQUIRE(run.status == 0);
    return run.out;
  };
  CHECK(with("1") == with("3"));
}

TEST_CASE("verify takes a user's own case", "[verify]") {
  const ScratchFolder folder;
  const auto with_kappa = [&](const std::string& kappa) {
    const std::string values = R"("d": 2, "X": [[0, 0], [1, 0]], "Y": [0, 1], "f": [0.1, "1"], "kappa_n": )" + kappa;
    return run_squasher({"verify", "--json", "--case",
                         folder.write("own.json", "\xEF\xBB\xBF" + case_text("regression.lemma9", values))});
  };
  // (56) is an equality only if 0.1 is read as 1/10.
  CHECK(with_kappa("\"1/200\"").status == 0);
  const ProgramRun outside = with_kappa("0.004");
  CHECK(outside.status == 1);
  CHECK(outside.json()["claims"][0]["failed_hypothesis"]["name"] == "(56)");
}

TEST_CASE("verify refuses bad input and says what to change", "[verify]") {
  const ScratchFolder folder;
  const auto with = [&](const std::string& text) {
    return run_squasher({"verify", "--case", folder.write("c.json", text)});
  };
  check_refused(run_squasher({"verify", "regression.lemma10"}), {"regression.lemma10", ".lemma9"});
  check_refused(run_squasher({"verify", "--effort", "0"}), {"--effort"});
  check_refused(with("{}"), {"c.json", "squasher-case"});
  check_refused(with(R"({"format": "squasher-case", "version": 2})"), {"version 1"});
  check_refused(with(case_text("", R"("n": 10)")), {"name one claim"});
  check_refused(with(case_text("regression.theorem2", R"("m": 10)")), {"c.json", "no value \"n\""});
  check_refused(with(case_text("regression.theorem2", R"("n": "NaN")")), {"c.json", "NaN"});
  check_refused(with(case_text("regression.theorem2", R"("n": 10.5)")), {"whole number"});
  check_refused(with(case_text("regression.theorem2", R"("n": 10, "n": 11)")), {"twice"});
  check_refused(with(case_text("regression.lemma5", R"("d": 1, "k0": 1, "L": 2, "k_n": 1, "c": [1])")), {"6 numbers"});
}

TEST_CASE("the report is one page with statements, counterexamples and figures", "[verify]") {
  const ScratchFolder folder;
  CHECK(run_squasher({"verify", "regression.lemma7", "regression.E1", "regression.corollary1", "--report",
                      folder.path("r.html")})
            .status == 0);
  const std::string page = folder.read("r.html");
  for (const char* phrase :
       {"3 of 3 claims", "<svg", "refuted: misprint", "Counterexample", "0.999994", "E13", "k0 &gt;= 2d",
        "arXiv:1912.03925", "no person has refereed", "holds on 40", "conditions hold from n0", "class=\"graph\""}) {
    CAPTURE(phrase);
    CHECK(mentions(page, phrase));
  }
  for (const char* phrase : {"<script", "<link", "src=", "2405.07619"}) CHECK_FALSE(mentions(page, phrase));

  const std::string file = folder.write("c.json", case_text("regression.E4", R"("n": 10, "<img>": 1)"));
  CHECK(run_squasher({"verify", "--case", file, "--report", folder.path("r.html")}).status == 0);
  CHECK(mentions(folder.read("r.html"), "&lt;img&gt;"));
}
