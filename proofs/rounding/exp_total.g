# reduced_exp: the three errors together. The reduction's error v changes exp by a factor 1 + v + theta v^2.
{ |h| <= <<horner_error>> /\ |q| <= <<polynomial_error>> /\ |v| <= <<reduction_error>> /\ |theta| <= 1
  -> |(1 + h) * (1 + q) * (1 + (v + theta * v * v)) - 1| <= <<exp_error>> }

(1 + h) * (1 + q) * (1 + (v + theta * v * v)) - 1 -> h + q + h * q + (v + theta * v * v) * (1 + h) * (1 + q);
