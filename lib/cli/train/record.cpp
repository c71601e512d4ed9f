#include "cli/train/record.hpp"

#include <fmt/core.h>

#include <cmath>
#include <string_view>

#include "cli/data_options.hpp"
#include "scalars/exact/stable_hash.hpp"

namespace squasher::cli {

TrainingRecord TrainingRecord::from_fields(const Fields& fields) {
  if (fields.empty()) throw InputError("the network file records no training to resume; leave out --resume");
  const auto damaged = [](const std::string& name) {
    return InputError(fmt::format("training.{} in the network file is missing or damaged; leave out --resume", name));
  };
  const auto text = [&](const std::string& name) -> const std::string& {
    if (!fields.contains(name)) throw damaged(name);
    return fields.at(name);
  };
  const auto number = [&](const std::string& name, double most) {
    const std::optional<Exact> value = Exact::try_parse(text(name));
    if (!value || value->sign() < 0 || value->to_double() > most) throw damaged(name);
    return *value;
  };
  const auto count = [&](const std::string& name) {
    return static_cast<std::uint64_t>(number(name, 0x1p53).to_double());
  };
  const auto is = [&](const std::string& name, std::string_view yes, std::string_view no) {
    if (text(name) != yes && text(name) != no) throw damaged(name);
    return text(name) == yes;
  };

  constexpr double largest = std::numeric_limits<double>::max();
  const StepRule rule = is("rule", "constant", "halving") ? StepRule::constant : StepRule::halving;
  TrainingRecord record{
      .steps = count("steps"),
      .frozen = is("weights", "outer", "all"),
      .state = DescentState<Exact>{number("step", largest), rule, count("steps_done"), number("first_risk", largest)},
      .data = text("data")};
  for (const auto& [name, value] : fields) {
    if (name.starts_with("--")) record.start[name] = value;
  }
  return record;
}

void TrainingRecord::note_data_options(const DataOptions& options, ImageSize pooled) {
  if (!options.classes.empty()) reading["classes"] = options.classes[0] + "," + options.classes[1];
  if (options.pool == 1) return;
  reading["pool"] = std::to_string(options.pool);
  reading["image"] = image_text({pooled.rows * options.pool, pooled.columns * options.pool});
}

TrainingRecord::Fields TrainingRecord::to_fields() const {
  Fields fields = start;
  fields.insert(reading.begin(), reading.end());
  fields["steps"] = std::to_string(steps);
  fields["steps_done"] = std::to_string(state->steps_done);
  fields["step"] = state->step.to_string();
  fields["rule"] = state->rule == StepRule::constant ? "constant" : "halving";
  fields["first_risk"] = state->first_risk->to_string();
  fields["weights"] = frozen ? "outer" : "all";
  fields["data"] = data;
  return fields;
}

std::string checksum(const Samples<double>& samples) {
  const auto hash = [](const std::vector<double>& values) {
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
    return stable_hash(bytes);
  };
  return fmt::format("{} samples, {:016x}", samples.labels.size(),
                     hash(samples.inputs) + 3 * hash(samples.labels) + samples.image.rows);
}

TrainingRecord::Fields typed_values(const Arguments& arguments, const std::vector<Option>& options) {
  TrainingRecord::Fields values;
  for (const Option& option : options) {
    const std::string name = option.name.substr(0, option.name.find(','));
    if (!arguments.has(name) && option.fallback.empty()) continue;
    values[name] = option.kind == Option::Kind::flag ? "on" : arguments.text(name);
  }
  return values;
}

}  // namespace squasher::cli
