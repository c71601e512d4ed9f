#pragma once

#include "squasher/prover/claim.hpp"

namespace squasher::regression {

Claim lemma1();
Claim lemma2();
Claim lemma3();
Claim lemma4();
Claim lemma5();
Claim lemma6();
Claim lemma7();
Claim remark3();
Claim lemma8();
Claim theorem1();
Claim lemma9();
Claim theorem2();
Claim corollary1();

Claim erratum1();
Claim erratum2();
Claim erratum3();
Claim erratum4();
Claim erratum5();
Claim erratum6();
Claim erratum7();
Claim erratum8();

}  // namespace squasher::regression
