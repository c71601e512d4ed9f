#include "fuzz.hpp"
#include "squasher/prover/prove.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const auto statement = unless_refused([&] { return parse_statement(as_text(data, size)); });
  if (!statement) return 0;
  const auto answer = unless_refused([&] { return prove(*statement, {.effort = 0.001, .threads = 1}); });
  require(!answer || !answer->explanation.empty());
  return 0;
}
