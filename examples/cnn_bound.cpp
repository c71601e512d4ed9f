// How the CNN paper's bound on the excess risk falls as n grows, and from which n it beats tossing a coin.

#include <iomanip>
#include <iostream>

#include "squasher/theory/cnn_thresholds.hpp"

int main() {
  using namespace squasher;

  const cnn::Setting setting{.topology = {.kappa = 2, .depth = 2}};

  std::cout << std::left << std::setw(9) << "n" << std::setw(14) << "subnets" << std::setw(14) << "bound"
            << "conditions\n";
  for (const int digits : {3, 10, 30, 100, 300, 341, 1000}) {
    const cnn::RiskBound bound = cnn::risk_bound(setting, pow(Integer(10), digits));
    std::cout << "1e" << std::setw(7) << digits << std::setw(14) << to_short_string(bound.schedule.subnets, 3)
              << std::setw(14) << to_short_string(bound.excess_risk, 3) << bound.valid() << '\n';
  }

  const cnn::Onset useful = cnn::below_half_onset(setting).value();
  std::cout << "The bound is below 1/2 for every n >= " << useful.to_string(12) << ".\n";
}
