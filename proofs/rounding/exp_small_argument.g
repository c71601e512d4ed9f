# reduced_exp: near 0 there is nothing to reduce. With k = 0, r is a itself.
@rnd = float<ieee_64, ne>;
a = rnd(any_a);

{ a in [-0.25, 0] -> int<ne>(rnd(a * <<log2_e>>)) in [0, 0] /\ |a| <= <<reduced_range>> }
