#include "squasher/proofs/claims.hpp"

#include "cnn/statements.hpp"

namespace squasher {

std::vector<Claim> cnn_claims() {
  using namespace cnn;
  return {lemma1(), lemma2(), lemma3(),   lemma4(),     lemma5(),     lemma6(),    lemma7(),
          lemma8(), lemma9(), theorem1(), erratum_n1(), erratum_n2(), erratum_n3()};
}

}  // namespace squasher
