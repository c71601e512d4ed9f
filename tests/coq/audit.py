"""Builds the Coq proofs, and checks that they are not hollow. Usage: audit.py SOURCE COPY"""

import re
import sys
from pathlib import Path

from project import Failure, build, check, listed_files, module_of

# The axioms of the standard library's real numbers and classical logic.
STANDARD_AXIOMS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
}

# The files that hold one statement of a paper each.
STATEMENT_FILE = re.compile(r"Squasher\.(\w+)\.((?:Lemma|Remark|Theorem|Corollary)\d+)")


def requires(modules: list[str]) -> list[str]:
    return ["Set Printing Width 1000.", *(f"Require {module}." for module in modules)]


def declared_names(copy: Path, modules: list[str]) -> list[str]:
    """Everything that the modules declare, by Coq's own account."""
    lines = ["Set Search Output Name Only.", 'Remove Search Blacklist "_subproof" "Private_".']
    return check(copy, "Names", [*requires(modules), *lines, f"Search _ inside {' '.join(modules)}."]).split()


def check_axioms(copy: Path, modules: list[str]) -> int:
    """Coq counts an Admitted proof, and a definition made with a kernel check off, as an assumption too."""
    names = declared_names(copy, modules)
    everything = ["Definition everything :=", *(f"let _ := @{name} in" for name in names), "tt."]
    report = check(copy, "Axioms", [*requires(modules), *everything, "Print Assumptions everything."])
    entries = [line for line in report.splitlines() if line[:1].strip()]
    if entries[:1] not in (["Axioms:"], ["Closed under the global context"]):
        raise Failure(f"Coq did not list the assumptions:\n{report}")
    if foreign := [entry for entry in entries[1:] if entry.split()[0] not in STANDARD_AXIOMS]:
        raise Failure("the proofs assume more than the standard library's axioms:\n" + "\n".join(foreign))
    return len(names)


def row_checks(module: str, name: str, status: str, assumes: list[str], has_hypotheses: bool) -> list[str]:
    """What Coq must accept for a row of the table to be true."""
    theorem = f"{module}.{name}"
    if status == "none":
        return [f"Fail Check {theorem}."]
    if status not in ("proved", "conditional") or (status == "conditional" and not assumes):
        raise Failure(f"claims.tsv: {theorem} must be proved, none, or conditional on something")
    conclusion = f"{module}.statement" if status == "proved" else f"context [{module}.statement]"
    instance = f"context [@{module}.hypotheses]" if has_hypotheses else "_"
    return [
        "Goal True.",
        f"let T := type of {theorem} in match T with {conclusion} => idtac",
        f'  | _ => fail "{theorem} is not the {status} statement" end.',
        f"let T := type of @{theorem}_instance in match T with {instance} => idtac",
        f'  | _ => fail "{theorem}_instance does not meet the hypotheses" end.',
        "Abort.",
    ]


def check_table(copy: Path, modules: list[str]) -> int:
    """claims.tsv has one row for each statement's file, and says what Coq has."""
    files = {f"{match[1]}.{match[2].lower()}": match[0] for match in map(STATEMENT_FILE.fullmatch, modules) if match}
    rows = [line.split("\t") for line in (copy / "claims.tsv").read_text().splitlines()]
    if sorted(row[0] for row in rows) != sorted(files):
        raise Failure(f"claims.tsv must have one row for each of {', '.join(sorted(files))}")
    lines = requires(modules)
    for claim, status, theorem, *assumes in rows:
        name = claim.partition(".")[2]
        if theorem != f"{files[claim]}.{name}":
            raise Failure(f"claims.tsv: the theorem of {claim} is {files[claim]}.{name}, not {theorem}")
        text = copy.joinpath(*files[claim].split(".")[1:]).with_suffix(".v").read_text()
        has_hypotheses = re.search(r"^(Record|Definition) hypotheses\b", text, re.MULTILINE) is not None
        lines += row_checks(files[claim], name, status, assumes, has_hypotheses)
    check(copy, "Table", lines)
    return len(rows)


def audit(source: Path, copy: Path) -> str:
    build(source, copy)
    modules = [module_of(file) for file in listed_files(copy)]
    names = check_axioms(copy, modules)
    rows = check_table(copy, modules)
    return f"{len(modules)} files, {names} declarations and {rows} claims are checked."


if __name__ == "__main__":
    try:
        print(audit(Path(sys.argv[1]), Path(sys.argv[2])))
    except Failure as failure:
        sys.exit(str(failure))
