#include "squasher/proofs/claims.hpp"

#include "regression/statements.hpp"

namespace squasher {

std::vector<Claim> regression_claims() {
  using namespace regression;
  return {lemma1(),   lemma2(),   lemma3(),   lemma4(),   lemma5(),   lemma6(),     lemma7(),
          remark3(),  lemma8(),   theorem1(), lemma9(),   theorem2(), corollary1(), erratum1(),
          erratum2(), erratum3(), erratum4(), erratum5(), erratum6(), erratum7(),   erratum8()};
}

}  // namespace squasher
