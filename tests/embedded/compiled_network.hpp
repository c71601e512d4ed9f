#pragma once

// The printed C, compiled for this machine and for Cortex-M. Paths are relative to the project's root.

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "squasher/embedded/c_code.hpp"
#include "squasher/embedded/error_search.hpp"
#include "squasher/evaluate/points.hpp"
#include "support/scratch_folder.hpp"

namespace squasher::testing {

using Integers = std::vector<std::int32_t>;

inline constexpr const char* strict_c = "-std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Wcast-align -Werror";
inline constexpr const char* with_ubsan = "-O0 -fsanitize=undefined -fsanitize-undefined-trap-on-error";

/// The command's output. It throws if the command fails.
inline std::string output_of(const std::string& command, const ScratchFolder& folder) {
  const int status = std::system(fmt::format("({}) > '{}' 2>&1 < /dev/null", command, folder.path("log")).c_str());
  if (status != 0) throw std::runtime_error(command + " failed:\n" + folder.read("log").substr(0, 4000));
  return folder.read("log");
}

struct Core {
  const char* name;
  const char* board;
  const char* link_flags = "";
};
/// The micro:bit, with as much memory as the other boards.
inline constexpr Core cortex_m0{"cortex-m0",
                                "microbit -global nrf51-soc.flash-size=4194304 -global nrf51-soc.sram-size=4194304",
                                "-Wl,-Tdata=0x20000000"};
inline constexpr Core cortex_m3{"cortex-m3", "mps2-an385"};
inline constexpr Core cortex_m4{"cortex-m4", "mps2-an386"};

/// Links a program from these compiler arguments, and returns what it prints under QEMU, whose clock counts
/// instructions.
inline std::string output_on(const Core& core, const std::string& arguments, const ScratchFolder& folder) {
  return output_of(
      fmt::format("arm-none-eabi-gcc -mcpu={0} -mthumb -O2 --specs=rdimon.specs -Wl,--section-start=.vectors=0 "
                  "examples/cortex_m/start.c {1} {4} -o '{2}' && timeout 60 qemu-system-arm -M {3} "
                  "-nographic -monitor none -serial none -semihosting -icount shift=7 -kernel '{2}'",
                  core.name, arguments, folder.path("program.elf"), core.board, core.link_flags),
      folder);
}

struct CortexRun {
  int self_test_failures = -1;
  /// Of the slowest call, with the call itself.
  std::size_t instructions = 0;
  /// Calls whose outputs differ from this machine's.
  std::size_t mismatches = 0;
  std::size_t flash_bytes = 0;
  std::string undefined_symbols;
};

class CompiledNetwork {
 public:
  CompiledNetwork(const Quantized& quantized, const char* flags, const COptions& options = {})
      : CompiledNetwork(quantized.program, print_c(quantized, "net", options), flags) {}

  CompiledNetwork(Program program, const CCode& code, const char* flags) : program_(std::move(program)) {
    folder_.write("net.h", code.header);
    folder_.write("net.c", code.source);
    folder_.write("net_selftest.c", code.self_test);
    output_of(fmt::format("cd '{}' && cc {} {} -shared -fPIC net.c net_selftest.c -o net.so", folder_.path(), strict_c,
                          flags),
              folder_);
    library_.reset(dlopen(folder_.path("net.so").c_str(), RTLD_NOW));
    if (!library_) throw std::runtime_error(dlerror());
    run_ = dlsym(library_.get(), "net_run");
  }

  [[nodiscard]] int self_test() const { return reinterpret_cast<int (*)()>(dlsym(library_.get(), "net_selftest"))(); }

  Integers operator()(std::span<const std::int32_t> input) const {
    return program_.variant.word_bits == 16 ? call<std::int16_t>(input) : call<std::int32_t>(input);
  }

  /// What net_run_checked returns, for 16-bit words.
  [[nodiscard]] bool saturates(const Integers& input) const {
    const std::vector<std::int16_t> words(input.begin(), input.end());
    std::vector<std::int16_t> output(program_.outputs.size());
    void* checked = dlsym(library_.get(), "net_run_checked");
    return reinterpret_cast<int (*)(const std::int16_t*, std::int16_t*)>(checked)(words.data(), output.data()) != 0;
  }

  [[nodiscard]] CortexRun run_on(const Core& core, const char* flags = "-O2") const {
    const std::string compiler = fmt::format("arm-none-eabi-gcc -mcpu={} -mthumb {}", core.name, flags);
    const std::string object = fmt::format("'{}'", folder_.path("net.o"));
    output_of(fmt::format("{} {} -c '{}' -o {}", compiler, strict_c, folder_.path("net.c"), object), folder_);
    CortexRun run{.undefined_symbols = output_of("arm-none-eabi-nm -u " + object, folder_)};
    run.flash_bytes = std::stoul(output_of(fmt::format("arm-none-eabi-size {} | tail -1", object), folder_));
    const std::string arguments =
        fmt::format("-DWORD={0} -I'{1}' tests/embedded/cortex_driver.c '{1}net_selftest.c' {2}",
                    c_type(program_.variant.word_bits), folder_.path(), object);
    std::istringstream lines(output_on(core, arguments, folder_));
    std::size_t calls = 0;
    lines >> run.self_test_failures >> run.instructions >> calls;
    Integers input(program_.inputs.size());
    Integers output(program_.outputs.size());
    for (std::size_t count = 0; count < calls; ++count) {
      for (std::int32_t& word : input) lines >> word;
      for (std::int32_t& word : output) lines >> word;
      run.mismatches += (*this)(input) != output ? 1 : 0;
    }
    if (!lines || calls == 0) throw std::runtime_error("QEMU printed: " + lines.str());
    return run;
  }

 private:
  template <class Word>
  [[nodiscard]] Integers call(std::span<const std::int32_t> input) const {
    const std::vector<Word> words(input.begin(), input.end());
    std::vector<Word> output(program_.outputs.size());
    reinterpret_cast<void (*)(const Word*, Word*)>(run_)(words.data(), output.data());
    return {output.begin(), output.end()};
  }

  Program program_;
  ScratchFolder folder_;
  std::unique_ptr<void, int (*)(void*)> library_{nullptr, dlclose};
  void* run_ = nullptr;
};

/// The model in doubles, as it was given and not as the quantiser has cut it into layers.
class Reference {
 public:
  explicit Reference(const Model& model) : graph_(graph_of(model)), weights_(graph_.weights_as<double>()) {}

  std::vector<double> operator()(std::vector<double> x) const { return graph_outputs(graph_, weights_, std::move(x)); }

 private:
  Graph graph_;
  std::vector<double> weights_;
};

/// Turns integers into the values that they stand for.
class Decoder {
 public:
  explicit Decoder(const std::vector<PortFormat>& ports) {
    for (const PortFormat& port : ports) meanings_.emplace_back(port.offset.to_double(), port.unit().to_double());
  }
  std::vector<double> operator()(std::span<const std::int32_t> words) const {
    std::vector<double> values(words.size());
    for (std::size_t k = 0; k < words.size(); ++k) values[k] = meanings_[k].first + meanings_[k].second * words[k];
    return values;
  }

 private:
  std::vector<std::pair<double, double>> meanings_;
};

/// The largest error per output that a search on the compiled code finds. `nudge` may move each real input away from
/// the grid.
inline std::vector<double> largest_errors(const Model& model, const Program& program, const CompiledNetwork& compiled,
                                          std::size_t trials,
                                          const std::function<void(std::vector<double>&)>& nudge = {}) {
  Reference reference(model);
  const Decoder inputs(program.inputs);
  const Decoder outputs(program.outputs);
  std::vector<WordRange> box(program.inputs.size());
  std::transform(program.inputs.begin(), program.inputs.end(), box.begin(),
                 [](const PortFormat& port) { return port.range; });
  const auto error_at = [&](std::span<const std::int32_t> words) {
    std::vector<double> x = inputs(words);
    if (nudge) nudge(x);
    const std::vector<double> wanted = reference(std::move(x));
    std::vector<double> errors = outputs(compiled(words));
    for (std::size_t k = 0; k < errors.size(); ++k) errors[k] -= wanted[k];
    return errors;
  };
  return search_errors(box, error_at, trials, 2);
}

}  // namespace squasher::testing
