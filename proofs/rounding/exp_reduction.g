# reduced_exp: r = a - k log 2 is small, and its first step is exact. R is r without rounding errors.
@rnd = float<ieee_64, ne>;
a = rnd(any_a);
C = <<log2_e>>;
L1 = <<log_2_high>>;
L2 = <<log_2_low>>;
k = int<ne>(rnd(a * C));
x = a - k * L1;
r1 = rnd(x);
r = rnd(r1 - k * L2);
R = a - k * (L1 + L2 + tail);

{ a in [-<<largest_argument>>, -0.25] /\ |tail| <= <<log_2_tail>>
  -> r1 - x in [0, 0] /\ |r| <= <<reduced_range>> /\ |r - R| <= <<reduction_error>> }

x -> a * (1 - C * L1) - (k - a * C) * L1;
r1 - k * L2 - R -> (r1 - x) + k * tail;
