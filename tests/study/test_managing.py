"""Changing a study that exists: its items, its participants and its name."""

import csv
from dataclasses import replace

import pytest

from annotator.errors import StudyError
from annotator.study.design import CONSENT, default_items
from annotator.workflows.studies.making import from_defaults
from annotator.workspace.location import open_workspace
from annotator.workspace.studies import Studies
from tests.support.study import take_part


class Pilot:
    """A workspace with the study "pilot", and the `study` command on it."""

    def __init__(self, folder, run):
        self.database = open_workspace(folder).database
        self.studies = Studies(self.database)
        self.study = self.studies.add("pilot", from_defaults())
        self.command = lambda *words: run("study", *words, "--workspace", folder)

    def design(self):
        return self.studies.current(self.study).design

    def add(self, platform_id, *markers):
        take_part(self.database, self.study, platform_id, *markers)


@pytest.fixture
def pilot(tmp_path, run):
    return Pilot(tmp_path, run)


def test_one_item_is_edited_or_dropped_and_the_rest_stay(pilot):
    first, _, *rest = default_items()
    assert pilot.command("item", 1, "--text", "It rose__it fell.").code == 0
    assert "39 items, from model-written" in pilot.command("item", 2, "--drop").out
    assert pilot.design().items == (replace(first, text="It rose ____ it fell."), *rest)
    assert pilot.design().source.endswith("news, then edited")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["1"], "Give --text or --gold"),
        (["1", "--drop", "--gold", "as"], "Give --text or --gold"),
        (["99", "--drop"], "no item “99”"),
        (["1", "--text", "No gap."], "exactly one gap"),
        (["1", "--gold", "because"], "“because” is none of"),
    ],
)
def test_a_faulty_edit_changes_nothing(pilot, words, cause):
    assert cause in pilot.command("item", *words).err
    assert pilot.design() == from_defaults()


def test_after_an_answer_only_the_gold_marker_changes_until_that_participant_is_removed(pilot):
    pilot.add("tester", "as")
    before = pilot.studies.participants(pilot.study)
    for flags in (["--drop"], ["--text", "It rose ____ it fell."]):
        assert "frozen" in pilot.command("item", 1, *flags).err
    pilot.command("item", 1, "--gold", "When")
    assert pilot.design().items[0].gold == "when" and pilot.studies.participants(pilot.study) == before
    pilot.command("remove", "tester")
    assert "39 items" in pilot.command("item", 1, "--drop").out


def test_a_participant_is_removed_by_either_id_and_nobody_else_is(database, pilot):
    for platform_id in ("one", "two", "three", ""):
        pilot.add(platform_id, "as")
    for stranger in ("", "four"):
        assert "has no participant" in pilot.command("remove", stranger).err
    pilot.command("remove", "one")
    pilot.command("remove", pilot.studies.participants(pilot.study)[0].name)
    assert [person.platform_id for person in pilot.studies.participants(pilot.study)] == ["three", ""]
    assert pilot.studies.turnout(pilot.study).withdrawn == 0


def test_the_export_has_everyones_consent(pilot, tmp_path):
    pilot.add("answered", "as")
    pilot.studies.change(pilot.study, consent="=Another text")
    pilot.add("only-agreed")
    assert "1 answer from 1 participant" in pilot.command("export", "--out", tmp_path).out
    with (tmp_path / "consents.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["platform_id"], row["consent"]) for row in csv.DictReader(file)]
    assert rows == [("answered", CONSENT), ("only-agreed", "'=Another text")]


def test_a_study_is_renamed_and_deleted_without_touching_another(database, pilot):
    other = pilot.studies.add("main", from_defaults())
    take_part(pilot.database, other, "same", "when")
    pilot.add("same", "as")
    assert "already a study called “main”" in pilot.command("rename", "main", "--name", "pilot").err
    pilot.command("rename", " first  try ", "--name", "pilot")
    assert "has 1 participant" in pilot.command("delete", "--name", "first try").err
    assert pilot.command("delete", "--name", "first try", "--with-participants").code == 0
    assert pilot.studies.all() == [other]
    assert pilot.studies.participants(other)[0].responses[0].marker == "when"


def test_a_change_is_refused_only_if_the_same_field_was_changed_elsewhere(pilot):
    pilot.studies.change(pilot.study, title="Theirs")
    pilot.studies.change(pilot.study, contact="Mine")
    with pytest.raises(StudyError, match="the title changed elsewhere"):
        pilot.studies.change(pilot.study, title="Mine", completion_code="C0DE")
    assert pilot.design() == replace(from_defaults(), title="Theirs", contact="Mine")


def test_one_attention_check_is_too_few_for_a_rejection_on_prolific(pilot):
    def cautions(checks):
        return pilot.command("create", "--update", "--completion-code", "C0DE", "--checks", checks).err

    assert "only after two failed attention checks" in cautions(1)
    assert "Prolific" not in cautions(2)
