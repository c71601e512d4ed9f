"""The audit accepts a small sound project, and refuses each way of hollowing it out."""

import tempfile
import unittest
from pathlib import Path

from audit import audit
from project import Failure

SOUND = """
Definition hypotheses (n : nat) := 1 <= n.
Definition statement := forall n, hypotheses n -> 0 < n.
Theorem lemma1 : statement. Proof. intros n H. exact H. Qed.
Example lemma1_instance : hypotheses 1. Proof. constructor. Qed.
"""
CONDITIONAL = SOUND.replace("lemma1 : statement", "lemma1 (cited : 2 = 2) : statement")
ROW = "paper.lemma1\tproved\tSquasher.paper.Lemma1.lemma1\n"


def audit_project(proof: str = SOUND, table: str = ROW, unlisted: bool = False) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "source")
        (source / "paper").mkdir(parents=True)
        (source / "_CoqProject").write_text("-Q . Squasher\npaper/Lemma1.v\n")
        (source / "paper/Lemma1.v").write_text(proof)
        (source / "claims.tsv").write_text(table)
        if unlisted:
            (source / "paper/Lemma2.v").write_text(proof)
        return audit(source, Path(folder, "copy"))


class Audit(unittest.TestCase):
    def refuses(self, reason: str, proof: str = SOUND, table: str = ROW, unlisted: bool = False) -> None:
        with self.assertRaisesRegex(Failure, reason):
            audit_project(proof, table, unlisted)

    def test_sound_projects(self) -> None:
        self.assertIn("4 declarations and 1 claims", audit_project())
        self.assertIn("1 claims", audit_project(CONDITIONAL, ROW.replace("proved", "conditional")[:-1] + "\ta book\n"))

    def test_admitted(self) -> None:
        self.refuses("axioms:\n.*lemma1", SOUND.replace("exact H. Qed.", "Admitted."))

    def test_axiom_that_no_theorem_uses(self) -> None:
        self.refuses("axioms:\n.*planted", SOUND + "Axiom planted : False.")

    def test_local_axiom(self) -> None:
        proof = "Local Axiom planted : False." + SOUND.replace("exact H.", "destruct planted.")
        self.refuses("axioms:\n.*planted", proof)

    def test_kernel_check_turned_off(self) -> None:
        self.refuses("axioms:\n.*loop", SOUND + "Unset Guard Checking. Fixpoint loop (n : nat) : False := loop n.")

    def test_missing_instance(self) -> None:
        self.refuses("lemma1_instance was not found", SOUND.replace("lemma1_instance", "other"))

    def test_instance_of_something_else(self) -> None:
        self.refuses("does not meet the hypotheses", SOUND.replace(": hypotheses 1", ": True"))

    def test_conditional_theorem_listed_as_proved(self) -> None:
        self.refuses("is not the\\s+proved statement", CONDITIONAL)

    def test_proved_theorem_listed_as_none(self) -> None:
        self.refuses("has not failed", table=ROW.replace("proved", "none"))

    def test_missing_row(self) -> None:
        self.refuses("one row for each", table="")

    def test_file_that_is_not_built(self) -> None:
        self.refuses("Lemma2.v", unlisted=True)


if __name__ == "__main__":
    unittest.main()
