"""Coq checks what `squasher prove --coq` writes. Usage: exported.py SQUASHER STATEMENTS

Of the statements in the first three groups, three quarters must be exported. Coq must accept every export, and reject
one in which a constant is changed.
"""

import subprocess
import sys
import tempfile
from pathlib import Path


def export(program: str, arguments: list[str], path: Path) -> bool:
    return subprocess.run([program, "prove", *arguments, "--coq", path], stdout=subprocess.DEVNULL).returncode == 0


def accepts(path: Path) -> bool:
    return subprocess.run(["coqc", path.name], cwd=path.parent).returncode == 0


def main(program: str, listing: str) -> None:
    lines = Path(listing).read_text().split("# [refuted]")[0].splitlines()
    statements = [line for line in lines if line and not line.startswith("#")]
    with tempfile.TemporaryDirectory() as name:
        proof, chosen = Path(name, "Proof.v"), Path(name, "chosen.txt")
        exported = [statement for statement in statements if export(program, [statement], proof)]
        print(f"{len(exported)} of {len(statements)} statements were exported", flush=True)
        assert 4 * len(exported) >= 3 * len(statements)
        chosen.write_text("\n".join(exported))
        assert export(program, ["--file", str(chosen)], proof)
        assert proof.read_text().count("\nTheorem ") == len(exported)
        assert accepts(proof)

        assert export(program, ["for x in [-1, 1]: x^2 - x >= -0.25001"], proof)
        assert accepts(proof)
        proof.write_text(proof.read_text().replace("25001", "24999"))
        print("Coq should now reject a changed constant:", flush=True)
        assert not accepts(proof)


if __name__ == "__main__":
    main(*sys.argv[1:])
