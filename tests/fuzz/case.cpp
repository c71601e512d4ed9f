#include "fuzz.hpp"
#include "squasher/io/case_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const auto file = unless_refused([&] { return parse_case(as_text(data, size)); });
  if (file) require(!to_json(*file).empty());
  return 0;
}
