"""Has Coq prove that its definitions lie in the enclosures that the program prints.

Usage: enclosures.py PROGRAM EXAMPLES COPY, where COPY holds the compiled proofs.
This ties the definitions of the theorems to the program, on these examples. It does not verify the C++.
"""

import json
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from project import Failure, check, run

Enclosure = dict[str, str]
Weight = tuple[str, Any]


def fraction(number: Any) -> str:
    """Coq reads long numerals much faster in hexadecimal."""
    exact = Fraction(number)
    return f"({exact.numerator:#x}, {exact.denominator:#x})%Z"


def listed(items: list[str]) -> str:
    return f"[{'; '.join(items)}]"


def reals(numbers: list[str]) -> str:
    return listed([f"value {fraction(number)}" for number in numbers])


def range_of(enclosure: Enclosure) -> str:
    return f"({fraction(enclosure['lo'])}, {fraction(enclosure['hi'])})"


def just_above(enclosure: Enclosure) -> Enclosure:
    """A wrong enclosure, as narrow as the right one and next to it."""
    low, high = Fraction(enclosure["lo"]), Fraction(enclosure["hi"])
    return {"lo": str(high), "hi": str(2 * high - low)}


def proved(statement: str, tactic: str) -> str:
    return f"Goal {statement}. Proof. {tactic}. Qed."


def refused(statement: str, tactic: str) -> str:
    return f"Goal {statement}. Proof. Fail solve [{tactic}]. Abort."


def parallel_weights(network: Any) -> Iterator[Weight]:
    """Each entry of a network file or of a gradient, with its index in Coq."""
    for k, subnet in enumerate(network["subnets"], 1):
        for r, layer in enumerate(subnet):
            for i, neuron in enumerate(layer, 1):
                yield from ((f"Inner {k} {r} {i} {j}", weight) for j, weight in enumerate(neuron))
    yield from ((f"Outer {k}", weight) for k, weight in enumerate(network["outer"]))


def convolutional_weights(network: Any) -> Iterator[Weight]:
    for k, subnet in enumerate(network["subnets"], 1):
        for r, layer in enumerate(subnet, 1):
            entries = [entry for row in layer["filter"] for entry in row]
            for i, bias in enumerate(layer["bias"]):
                weights = [bias, *(entry[incoming][i] for incoming in range(len(entries[0])) for entry in entries)]
                yield from ((f"Inner {k} {r} {i + 1} {j}", weight) for j, weight in enumerate(weights))
    yield from ((f"Outer {k}", weight) for k, weight in enumerate(network["outer"], 1))


def network_goals(output: str, risk: str, weights: list[Weight], partials: list[Weight], result: Any) -> list[str]:
    """`output` and `risk` are Coq's network and its risk, in the weights c and the sample number i."""

    def agrees(function: str, enclosure: Enclosure, partials: list[Weight]) -> str:
        table = listed([f"({index}, {range_of(partial)})" for index, partial in partials])
        return f"agrees (fun c => {function}) w {range_of(enclosure)} {table}"

    if [index for index, _ in weights] != [index for index, _ in partials]:
        raise Failure("the gradient does not have one entry for each weight")
    tactic = "by_enclosing (Outer 0)"
    cases = " ".join(f"| {index} => {fraction(weight)}" for index, weight in weights)
    return [
        f"Definition w p : fraction := match p with {cases} | _ => (0, 1)%Z end.",
        *(proved(agrees(f"let i := {i}%nat in {output}", each, []), tactic)
          for i, each in enumerate(result["outputs"], 1)),
        proved(agrees(risk, result["risk"], partials), tactic),
        refused(agrees(risk, result["risk"], [(partials[0][0], just_above(partials[0][1]))]), tactic),
    ]


def quantity_goals(n: int, terms: dict[str, str], printed: dict[str, Enclosure], tactic: str) -> list[str]:
    """Coq's natural numbers are unary, so n stays a variable with a known value."""

    def goal(name: str, enclosure: Enclosure) -> tuple[str, str]:
        return f"forall n, INR n = {n} -> lies_in {range_of(enclosure)} ({terms[name]})", f"intros n Hn; {tactic}"

    last = list(terms)[-1]
    return [*(proved(*goal(name, printed[name])) for name in terms), refused(*goal(last, just_above(printed[last])))]


class Examples:
    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.folder = folder

    def ask(self, arguments: str) -> Any:
        return json.loads(run(self.folder, self.program, *arguments.split(), "--json"))

    def network(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text(), parse_float=str)

    def rows(self, name: str) -> list[list[str]]:
        return [line.split(",") for line in (self.folder / name).read_text().split() if not line[0].isalpha()]

    def regression_network(self) -> list[str]:
        network, rows = self.network("network.json"), self.rows("samples.csv")
        result = self.ask("eval network.json samples.csv --gradient")
        subnet, subnets = network["subnets"][0], len(network["subnets"])
        return [
            "From Squasher Require Import Enclose regression.definitions.Network.",
            f"Definition s := {{| d := {len(rows[0]) - 1}; k0 := {len(subnet[0])}; L := {len(subnet)} |}}.",
            f"Definition X i := nth (i - 1) {listed([reals(row[:-1]) for row in rows])} [].",
            f"Definition Y i := nth (i - 1) {reals([row[-1] for row in rows])} 0.",
            *network_goals(f"net s {subnets} c (X i)", f"Fn s {subnets} {len(rows)} X Y c",
                           list(parallel_weights(network)), list(parallel_weights(result["gradient"])), result),
        ]

    def cnn_network(self) -> list[str]:
        network, rows = self.network("cnn.json"), self.rows("images.csv")
        result = self.ask("eval cnn.json images.csv --image 3x3 --gradient")
        return [
            "From Squasher Require Import Enclose cnn.model.Network.",
            f"Definition s := {{| size1 := 3; size2 := 3; kappa := {network['windows'][0]};",
            f"  depth := {len(network['subnets'][0])}; subnets := {len(network['subnets'])} |}}.",
            "Definition X i : image := fun row column =>",
            f"  nth (3 * (row - 1) + column - 1) (nth (i - 1) {listed([reals(row[:-1]) for row in rows])} []) 0.",
            f"Definition Y i := nth (i - 1) {reals([row[-1] for row in rows])} 0.",
            *network_goals("network sigma s c (X i)",
                           f"risk sigma s (value {fraction(network['ridge'])}) {len(rows)} X Y c",
                           list(convolutional_weights(network)), list(convolutional_weights(result["gradient"])),
                           result),
        ]

    def regression_constants(self) -> list[str]:
        quantities = {
            "weights_per_subnet": "INR (W s)",
            "k_n": "INR (k_n s n)",
            "lambda_n": "lambda_n s n",
            "t_n": "INR (t_n s n)",
            "delta_n": "delta_n (INR n)",
            "lemma6_L_n": "lemma6_constant s (INR (k_n s n)) (3 * INR n ^ 4)",
        }
        tactic = "rewrite ?k_n_value, ?t_n_value; unfold lambda_n; rewrite ?Hn; by_intervals 150%positive"
        decide = "by_intervals 53%positive"
        lines = [
            "From Squasher Require Import Enclose Formulas regression.steps.SideConditions.",
            "Notation condition S s n := ltac:(match type of (S s n) with _ -> ?P => exact P end) (only parsing).",
        ]
        for n, d, k0, depth in [(340, 1, 2, 2), (7, 2, 5, 3)]:
            result = self.ask(f"bounds regression --n {n} --d {d} --k0 {k0} --L {depth}")
            lines += [f"Module At{n}.", f"Definition s := {{| d := {d}; k0 := {k0}; L := {depth} |}}."]
            lines += quantity_goals(n, quantities, result["quantities"], tactic)
            for condition in result["conditions"]:
                least = int(condition["from"])
                lines.append(proved(f"condition {condition['id']} s {least}", decide))
                if least > 1:
                    lines.append(proved(f"~ condition {condition['id']} s {least - 1}", decide))
            lines += [proved(f"side_conditions s {result['n0']}", f"split; {decide}"), f"End At{n}."]
        return lines

    def cnn_constants(self) -> list[str]:
        # The approximation has floor(log2(n) / (kappa^2 + 1)) levels. K is large enough for (S5), as U assumes.
        n, levels = 100000, 3
        result = self.ask(f"bounds cnn --n {n} --K 1e200 --kappa 2 --L 2 --c2 5 --c3 7 --c4 3 --c5 1/4 --C 2 --p 3/4")
        log_cover = sum(Fraction(end) for end in result["quantities"]["log_N"].values()) / 2
        quantities = {
            "first_layer_range": "first_range c n",
            "later_layer_range": "later_range c n",
            "l2_bound": f"U c n {levels} (value {fraction(log_cover)})",
            "c8": "c8 2 2 1 (/ 4) 3",
            "c10": "c10 2 2 1 (/ 4) curvature 3",
            "c19": "c19 4 (3 / 4) 2 1 2",
            "c20": "c20 4 (3 / 4) 2 1",
            "c21": "c21 4 (3 / 4) 2 1",
        }
        tactic = "unfold first_range, later_range, U, approximation_error; rewrite ?Hn; by_intervals 240%positive"
        # The cover behind log N has the Taylor order k and m cells on an axis. Coq confirms that m is enough.
        k, m = 244, 21328160
        total = f"(outer_total c n {levels} K)"
        cover = (f"forall n K m, INR n = {n} -> INR K = {10 ** 200} -> INR m = {m} ->"
                 f" lies_in {range_of(result['quantities']['log_N'])} (log_count 4 {total} (/ INR n) {k} m) /\\"
                 " cells_needed 4 8 2 (first_range c n + travel c n) (later_range c n + travel c n)"
                 f" {total} (/ INR n) {k} <= INR m")
        by_values = ("intros n K m Hn HK Hm; unfold log_count, outer_total, first_range, later_range, travel;"
                     " rewrite Hn, HK, Hm, binomial_product, (INR_IZR_INZ (_ - 1)); by_intervals 240%positive")
        return [
            "From Squasher Require Import Enclose Formulas cnn.counting.Count cnn.risk.Conditions.",
            "Definition c := {| side := 2; layers := 2; c2 := 5; c3 := 7; c4 := 3; c5 := 1 / 4;",
            "  smooth_p := 3 / 4; smooth_C := 2 |}.",
            *quantity_goals(n, quantities, result["quantities"], tactic),
            proved(cover, by_values),
        ]


def tie(examples: Examples, copy: Path) -> None:
    for support in ("Enclose", "Formulas"):
        check(copy, support, (Path(__file__).parent / f"{support}.v").read_text().splitlines())
    for part in (examples.regression_network, examples.regression_constants, examples.cnn_network,
                 examples.cnn_constants):
        lines = part()
        check(copy, part.__name__, lines)
        print(f"{part.__name__}: {sum(line.endswith('Qed.') for line in lines)} goals are proved.")


if __name__ == "__main__":
    try:
        tie(Examples(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2])), Path(sys.argv[3]))
    except Failure as failure:
        sys.exit(str(failure))
