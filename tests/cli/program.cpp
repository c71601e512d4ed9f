#include "cli/program.hpp"

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/process.hpp"

nlohmann::json ProgramRun::json() const {
  INFO(err);
  REQUIRE_FALSE(out.empty());
  return nlohmann::json::parse(out);
}

ProgramRun run_squasher(const Words& arguments) {
  const ScratchFolder folder;
  const int status = run_process(Words{SQUASHER_PROGRAM} + arguments, folder.path("out"), folder.path("err")).status;
  return {status, folder.read("out"), folder.read("err")};
}

squasher::Interval enclosure_of(const nlohmann::json& ends, squasher::Bits bits) {
  return squasher::Interval::parse(
      "[" + ends.at("lo").get<std::string>() + ", " + ends.at("hi").get<std::string>() + "]", bits);
}

void check_refused(const ProgramRun& run, const std::vector<std::string>& phrases) {
  INFO(run.err);
  CHECK(run.status == 2);
  CHECK(run.out.empty());
  for (const std::string& phrase : phrases) {
    CAPTURE(phrase);
    CHECK(run.err.find(phrase) != std::string::npos);
  }
}
