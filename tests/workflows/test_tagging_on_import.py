"""Which documents the tagger is given, and what the user is told about the others."""

from contextlib import closing

import pytest

import annotator
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.formats.inputs import Tagging, find_uploaded_inputs
from annotator.timeml.markables import Kind
from annotator.workflows import importing
from annotator.workflows.importing import Outcome, import_documents
from annotator.workspace.store import Workspace
from tests.support.batches import EVENTS_ONLY, RAW, SENTENCE, TIMES_ONLY
from tests.support.documents import ask, claims, story

ALL = {"shut", "Monday", "reopened", "yesterday"}


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as opened:
        yield opened


def add(workspace, files, tagging=Tagging.RAW_TEXT):
    found = find_uploaded_inputs((name, text.encode()) for name, text in files.items())
    return {report.name: report for report in import_documents(workspace, found, tagging=tagging)}


def words(document):
    return {mention.text for mention in document.mentions.values() if mention is not document.creation_time}


def stored(workspace, report):
    return load_draft(workspace, report.id).document


@pytest.mark.parametrize(
    ("text", "lacks", "own", "filled"),
    [
        (EVENTS_ONLY, "times", {"shut"}, ALL - {"reopened"}),
        (TIMES_ONLY, "events", {"Monday"}, ALL - {"yesterday"}),
    ],
    ids=["events only", "times only"],
)
@pytest.mark.parametrize("asked_at_once", [True, False])
def test_a_missing_kind_is_named_and_added_only_on_request(
    workspace, text, lacks, own, filled, asked_at_once
):
    if not asked_at_once:
        first = add(workspace, {"a.tml": text})["a.tml"]
        assert (first.unsought, str(first.warnings[0])) == (
            True,
            f"It has no {lacks}, and none were looked for.",
        )
        assert words(stored(workspace, first)) == own
        assert add(workspace, {"a.tml": text})["a.tml"].unsought
    report = add(workspace, {"a.tml": text}, Tagging.ALL_MISSING)["a.tml"]
    document = stored(workspace, report)
    assert (words(document), report.unsought, len(workspace.listings())) == (filled, False, 1)
    assert {
        document.mentions[key].text for key, span in document.markables.items() if not span.reviewed
    } == filled - own
    listing = workspace.listing(report.id)
    assert listing.events + listing.times == len(document.mentions)
    assert add(workspace, {"a.tml": text}, Tagging.ALL_MISSING)["a.tml"].spans_added == 0


def test_spans_added_later_keep_the_corrections_and_can_be_undone(workspace):
    number, editor = add(workspace, {"a.tml": TIMES_ONLY})["a.tml"].id, Editor(workspace)
    editor.submit(number, [ask("t1 BEFORE t0")])
    again = add(workspace, {"a.tml": TIMES_ONLY}, Tagging.ALL_MISSING)["a.tml"]
    assert (again.outcome, again.spans_added) == (Outcome.PRESENT, 2)
    editor.submit(number, [ask(Action.UNDO)])
    draft = load_draft(workspace, number)
    assert (words(draft.document), claims(draft.links)) == ({"Monday"}, ["t1 BEFORE t0"])


def test_a_story_that_the_tagger_has_seen_is_not_given_to_it_again(workspace):
    files = {"a.txt": "The mill shut."}
    reports = [
        add(workspace, files, tagging)["a.tml"]
        for tagging in (Tagging.RAW_TEXT, Tagging.RAW_TEXT, Tagging.ALL_MISSING)
    ]
    assert [(report.unsought, report.warnings) for report in reports] == [(False, ())] * 3


def test_a_finished_document_gets_no_spans(workspace):
    number = add(workspace, {"a.tml": TIMES_ONLY})["a.tml"].id
    Editor(workspace).submit(number, [ask(Action.FINISH)])
    again = add(workspace, {"a.tml": TIMES_ONLY}, Tagging.ALL_MISSING)["a.tml"]
    assert (words(stored(workspace, again)), "It is finished" in str(again.warnings[0])) == ({"Monday"}, True)


@pytest.mark.parametrize("order", [list, reversed], ids=["before", "after"])
def test_timeml_without_spans_is_left_alone_in_an_annotated_batch(workspace, order):
    files = dict(order([("bare.tml", RAW), ("plain.txt", SENTENCE), ("gold.tml", story())]))
    reports = add(workspace, files)
    assert workspace.source(reports["bare.tml"].id)[1] == RAW.encode()
    assert str(reports["bare.tml"].warnings[0]) == "It has no events or times, and none were looked for."
    assert words(stored(workspace, reports["plain.tml"])) == ALL


@pytest.mark.parametrize(("tagging", "found"), [(Tagging.RAW_TEXT, ALL), (Tagging.NOTHING, set())])
def test_a_raw_batch_is_tagged_unless_the_user_declines(workspace, tagging, found):
    reports = add(workspace, {"a.tml": RAW, "b.tml": RAW, "c.txt": SENTENCE}, tagging)
    assert [words(stored(workspace, report)) for report in reports.values()] == [found] * 3


@pytest.mark.parametrize(
    ("flags", "bare", "times"),
    [([], set(), {"Monday"}), (["--tag"], ALL, ALL - {"yesterday"}), (["--no-tag"], set(), {"Monday"})],
)
def test_the_commands_take_the_same_choice(run, tmp_path, workspace, flags, bare, times):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "bare.tml").write_text(RAW)
    (tmp_path / "in" / "times.tml").write_text(TIMES_ONLY)
    results = [
        run("annotate", tmp_path / "in", "--out", tmp_path / "out", *flags),
        run("import", tmp_path / "in", "--workspace", workspace.folder, *flags),
    ]
    assert [words(annotator.read(tmp_path / "out" / name)) for name in ("bare.tml", "times.tml")] == [
        bare,
        times,
    ]
    assert [words(stored(workspace, listing)) for listing in workspace.listings()] == [bare, times]
    hint = "2 documents have no events or no times, and none were looked for. Run this again with --tag"
    assert [hint in result.err for result in results] == [not flags] * 2


@pytest.mark.parametrize(("name", "kind"), [("times-only.tml", Kind.EVENT), ("events-only.tml", Kind.TIME)])
def test_other_tools_partial_output_is_completed(data, workspace, name, kind):
    files = {name: (data / "formats" / "other" / name).read_text()}
    assert add(workspace, files)[name].unsought
    document = stored(workspace, add(workspace, files, Tagging.ALL_MISSING)[name])
    assert {span.kind for span in document.markables.values() if not span.reviewed} == {kind}


@pytest.mark.slow
def test_workers_store_what_one_process_does_and_leave_known_stories_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_CHARACTERS_WORTH_WORKERS", 0)
    files = {f"{n}.txt": f"Story {n}. {SENTENCE}".encode() for n in range(4)}
    files |= {"empty.txt": b"", "linked.tml": story("ei1 BEFORE ei2").encode(), "last.txt": SENTENCE.encode()}
    tagged_here, tag_document = [], importing.tag_document
    monkeypatch.setattr(
        importing, "tag_document", lambda *given: tagged_here.append(1) or tag_document(*given)
    )

    def imported(workers):
        with closing(Workspace(tmp_path / str(workers))) as workspace:
            list(import_documents(workspace, find_uploaded_inputs([("2.txt", files["2.txt"])])))
            tagged_here.clear()
            reports = list(import_documents(workspace, find_uploaded_inputs(files.items()), workers=workers))
            contents = [workspace.source(listing.id) for listing in workspace.listings()]
            return list(map(str, reports)), contents, len(tagged_here)

    alone, shared = imported(1), imported(2)
    assert alone[:2] == shared[:2] and (alone[2], shared[2]) == (4, 1)
