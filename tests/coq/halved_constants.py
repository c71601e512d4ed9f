"""The rounding proofs depend on their constants: with any of these halved, one of them fails.

Usage: halved_constants.py COPY, where COPY holds the compiled proofs.
"""

import re
import sys
from pathlib import Path

from project import Failure, check

NEEDED_BY = {
    "ball_inflation": "Ball",
    "least_radius": "Ball",
    "radius_inflation": "WideBall",
    "radius_floor": "WideBall",
    "divisor_growth": "WideBall",
    "truncation_error": "LongBall",
}


def is_refused(copy: Path, constant: str, proof: str) -> bool:
    table = (copy / "rounding/Constants.v").read_text()
    halved = re.sub(rf"(Definition {constant} := \S+)\.$", r"\1 / 2.", table, flags=re.MULTILINE)
    rules = (copy / f"rounding/{proof}.v").read_text().replace(" rounding.Constants.", " rounding.Drift.")
    try:
        check(copy, "Halved", [halved, rules])
    except Failure as failure:
        # Only an inequality that lra cannot show counts, not a mistake in this script.
        return re.search("No applicable tactic|Cannot find witness", str(failure)) is not None
    return False


if __name__ == "__main__":
    if survivors := [name for name, proof in NEEDED_BY.items() if not is_refused(Path(sys.argv[1]), name, proof)]:
        sys.exit(f"no inequality fails when these are halved: {', '.join(survivors)}")
