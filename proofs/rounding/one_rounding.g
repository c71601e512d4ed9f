# One rounding to nearest, as Ball and WideBall pay for it. Scaling by powers of two extends it to all normal numbers.
@rnd = float<ieee_64, ne>;

{ x in [1, 2] -> |(rnd(x) - x) / rnd(x)| <= <<unit_roundoff>> /\ |(rnd(x) - x) / rnd(x)| <= <<wide_rounding_error>> }
