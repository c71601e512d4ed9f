# reduced_exp: Horner's rule. The lines below become p_i = rnd(p_(i+1) r + c_i), and P_i, the same without rounding.
@rnd = float<ieee_64, ne>;
r = rnd(any_r);
<<horner_steps>>

{ |r| <= <<reduced_range>> -> |p0 -/ P0| <= <<horner_error>> }

$ r in (-0.25, -0.125, 0, 0.03125, 0.0625, 0.125, 0.1875, 0.25);
