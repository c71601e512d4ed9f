# sigmoid_from_exp: t = 1 / (1 + e), m = e t and the slope d = m t, from e = exp(-|z|) with its error.
# T, M and D are the true values. T1, M1 and D1 carry only exp's error, which the hints keep apart from the rest.
@rnd = float<ieee_64, ne>;
e = E * (1 + de);
t = rnd(1 / rnd(1 + e));
m = rnd(e * t);
d = rnd(m * t);
T = 1 / (1 + E);
M = E * T;
D = M * T;
T1 = 1 / (1 + e);
M1 = e * T1;
D1 = M1 * T1;

{ E in [1b-1011, 1] /\ |de| <= <<exp_error>>
  -> |t -/ T| <= <<sigmoid_error>> /\ |m -/ M| <= <<sigmoid_error>> /\ |d -/ D| <= <<slope_error>> }

(T1 - T) / T -> -de * E / (1 + e) { 1 + e <> 0, 1 + E <> 0 };
(M1 - M) / M -> de / (1 + e) { 1 + e <> 0, 1 + E <> 0, E <> 0 };
(D1 - D) / D -> de * (1 - E * e) / ((1 + e) * (1 + e)) { 1 + e <> 0, 1 + E <> 0, E <> 0 };
(t - T) / T -> (t - T1) / T1 + (T1 - T) / T + ((t - T1) / T1) * ((T1 - T) / T) { T <> 0, T1 <> 0 };
(m - M) / M -> (m - M1) / M1 + (M1 - M) / M + ((m - M1) / M1) * ((M1 - M) / M) { M <> 0, M1 <> 0 };
(d - D) / D -> (d - D1) / D1 + (D1 - D) / D + ((d - D1) / D1) * ((D1 - D) / D) { D <> 0, D1 <> 0 };
$ E in (1b-30, 0.03125, 0.0625, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875);
