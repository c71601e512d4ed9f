"""A copy of proofs/coq outside the source tree, and ways to run Coq in it."""

import filecmp
import os
import shutil
import subprocess
from pathlib import Path

# For one run of make or coqc.
SECONDS = 1800


class Failure(Exception):
    """Something that the tests must not accept."""


def run(folder: Path, *command: str) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=SECONDS)
    if result.returncode != 0:
        raise Failure(f"{' '.join(command)} failed in {folder}:\n{result.stdout[-2000:]}{result.stderr[-4000:]}")
    return result.stdout


def listed_files(folder: Path) -> list[Path]:
    return [Path(word) for word in (folder / "_CoqProject").read_text().split() if word.endswith(".v")]


def module_of(file: Path) -> str:
    return ".".join(("Squasher", *file.with_suffix("").parts))


def build(source: Path, copy: Path) -> None:
    """Compiles every file. Only those that changed are copied, so a second run is quick."""
    listed = listed_files(source)
    if strays := {file.relative_to(source) for file in source.rglob("*.v")} ^ set(listed):
        raise Failure(f"_CoqProject and the folder differ in {', '.join(sorted(map(str, strays)))}")
    for compiled in copy.rglob("*.vo"):
        if compiled.relative_to(copy).with_suffix(".v") not in listed:
            compiled.unlink()
    for file in [*listed, Path("_CoqProject"), Path("claims.tsv")]:
        (copy / file).parent.mkdir(parents=True, exist_ok=True)
        if not (copy / file).exists() or not filecmp.cmp(source / file, copy / file, shallow=False):
            shutil.copyfile(source / file, copy / file)
    run(copy, "coq_makefile", "-f", "_CoqProject", "-o", "Makefile")
    run(copy, "make", f"-j{os.environ.get('CMAKE_BUILD_PARALLEL_LEVEL') or os.cpu_count()}")


def check(copy: Path, name: str, lines: list[str]) -> str:
    """Has Coq check these lines beside the compiled proofs, and returns what it prints."""
    (copy / f"{name}.v").write_text("\n".join(lines) + "\n")
    return run(copy, "coqc", "-q", "-w", "-ambiguous-paths", "-Q", ".", "Squasher", f"{name}.v")
