"""From plain text to a draft: through the API, `annotate` and `import`. The stories are model-written."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree

import annotator
from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.correction.requests import Finish
from annotator.editing.edits import Action
from annotator.errors import InputError, ModelError
from annotator.formats.inputs import find_uploaded_inputs, from_text
from annotator.formats.timeml.plain import is_untagged
from annotator.formats.timeml.reader import read_document
from annotator.formats.timeml.writer import write_document
from annotator.relations import analysis
from annotator.timeml.markables import Kind
from annotator.workflows import annotating, importing
from annotator.workflows.importing import OTHER_DATE, Outcome, import_documents
from annotator.workspace.sqlite import FILE_NAME
from annotator.workspace.store import Workspace
from tests.support.documents import ask, story
from tests.support.stories import AWKWARD_TEXT, body_of

TEXT = "Ferry sails again\nCrews returned yesterday after talks ended. They had walked out on Friday."
DAY = date(2024, 3, 5)
RAW = f"<TimeML><DOCID>raw</DOCID><TEXT>{TEXT}</TEXT></TimeML>"
WORDS = [
    "AT&T fell",
    " <5%",
    " on Monday",
    " after",
    " they",
    " said",
    ". ",
    "\r",
    "\n",
    "]]>",
    " for 3 days",
    "\u0301",
]


@pytest.fixture(scope="module")
def schema(data):
    return etree.XMLSchema(file=str(data / "schemas" / "tempeval3.xsd"))


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as opened:
        yield opened


def value_of(document, words):
    return next(each.attributes["value"] for each in document.mentions.values() if each.text == words)


def add(workspace, name, content, day=None):
    return list(import_documents(workspace, find_uploaded_inputs([(name, content.encode())]), day))


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(WORDS) | st.text(max_size=3), min_size=1, max_size=25).map("".join),
    st.none() | st.dates(),
)
@example(AWKWARD_TEXT, DAY)
@example("Talks\fended\x00 last week\ud83c", None)
@example("rain " * 500, DAY)
@example("\u1200", None)
def test_a_draft_is_valid_has_exactly_the_text_and_reads_back_equal(schema, tmp_path_factory, text, day):
    source = from_text(f"{text}.", day=day)
    report, content = annotating.Annotator(any_language=True)._annotate(
        source, tmp_path_factory.getbasetemp()
    )
    tree = etree.fromstring(content)
    schema.assertValid(tree)
    expected = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", " ", f"{text}.")
    again = read_document(content, source.name)
    assert "".join(tree.find("TEXT").xpath(".//text()")) == body_of(again) == expected
    assert tree.find("DCT/TIMEX3").get("value") == str(day or "XXXX-XX-XX")
    assert (again.creation_time is None) == report.undated == (day is None)
    assert len(again.links) == report.proposed
    draft, _ = annotating.tag_document(source.read(), annotating.DEFAULT_MODEL)
    assert again.markables == draft.markables
    assert write_document(again, again.links) == content


def test_the_api_tags_a_story_whose_links_can_then_be_proposed(tmp_path):
    document = annotator.tag(TEXT, date="2024-03-05")
    annotator.write(document, tmp_path / "a.tml", add=annotator.propose(document))
    again = annotator.read(tmp_path / "a.tml")
    assert (body_of(again), value_of(again, "yesterday"), bool(again.links)) == (TEXT, "2024-03-04", True)
    undated = annotator.tag(TEXT)
    assert "X" in value_of(undated, "yesterday")
    assert "unresolved" in str(undated.warnings[0])
    with pytest.raises(InputError, match="whole date"):
        annotator.tag(TEXT, date="March")


def test_annotate_parses_a_story_once_and_proposes_as_the_app_would(run, tmp_path, monkeypatch):
    (tmp_path / "story.txt").write_text(TEXT)
    parsed, parse_text = [], analysis.parse_text

    def recording(text, spans, edges):
        parsed.extend(text[start:end] for start, end in spans)
        return parse_text(text, spans, edges)

    monkeypatch.setattr(analysis, "parse_text", recording)
    result = run("annotate", tmp_path / "story.txt", "--out", tmp_path / "out", "--date", DAY)
    assert (result.code, result.err, set(parsed) - {str(DAY)}) == (0, "", set())
    written = annotator.read(tmp_path / "out" / "story.tml").links.values()
    proposed = annotator.propose(annotator.tag(TEXT, date=DAY))
    assert [(each.pair, each.relation) for each in written] == [
        (each.pair, each.relation) for each in proposed
    ]


def test_annotate_tags_raw_timeml_unless_the_pairs_are_given(run, tmp_path):
    (tmp_path / "raw.tml").write_text(RAW)
    run("annotate", tmp_path / "raw.tml", "--out", tmp_path / "out", "--date", DAY)
    assert value_of(annotator.read(tmp_path / "out" / "raw.tml"), "yesterday") == "2024-03-04"
    run("annotate", tmp_path / "raw.tml", "--out", tmp_path / "out", "--given-pairs")
    assert (tmp_path / "out" / "raw.tml").read_text() == RAW


@pytest.mark.slow
def test_several_cores_write_and_report_what_one_does(run, tmp_path, monkeypatch):
    rows = [{"id": "same", "text": f"{TEXT} {at} boats sank.", "date": "soon" * (at == 2)} for at in range(6)]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, rows)))
    monkeypatch.setattr(annotating, "_BYTES_WORTH_A_WORKER", 1)
    outcomes = []
    for jobs in (1, 2):
        out = tmp_path / f"out{jobs}"
        result = run("annotate", tmp_path / "news.jsonl", "--out", out, "--jobs", jobs)
        files = {path.relative_to(out): path.read_bytes() for path in out.rglob("*.tml")}
        outcomes.append((result.code, result.out.replace(str(out), ""), result.err, files))
    code, _, messages, files = outcomes[0]
    assert outcomes[1] == outcomes[0]
    assert (code, len(files)) == (2, 5)
    assert "line 3: “soon”" in messages
    assert "5 stories have no date" in messages


def test_a_models_fault_on_one_story_does_not_stop_the_rest(run, tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(TEXT)
    (tmp_path / "out").mkdir()
    tag = annotating.tag_document
    monkeypatch.setattr(
        annotating, "tag_document", lambda each, *rest: 1 / 0 if each.name == "a.tml" else tag(each, *rest)
    )
    result = run("annotate", tmp_path, "--out", tmp_path / "out")
    assert result.code == 2
    assert "a.txt: tlinker failed on it with an internal error (ZeroDivisionError" in result.err
    assert "The fault is tlinker's" in result.err
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["b.tml"]


def test_import_stores_a_dated_draft_without_links(run, tmp_path, workspace):
    (tmp_path / "news.csv").write_text(f'id,text,date\na,"{TEXT}",05/03/2024\n')
    words = "import", tmp_path / "news.csv", "--workspace", workspace.folder
    assert "--day-first" in run(*words).err
    assert run(*words, "--date", "March").code == 2
    assert run(*words, "--day-first").code == 0
    document = load_draft(workspace, workspace.listings()[0].id).document
    assert (document.name, value_of(document, "yesterday"), document.links) == ("a.tml", "2024-03-04", {})


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [("a.txt", TEXT, TEXT), ("a.tml", RAW, RAW), ("t.csv", "text\nIt sank.", "text\n\nIt sank.")],
    ids=["text", "raw", "row"],
)
def test_a_story_imported_again_is_not_tagged_again_and_keeps_its_work(
    workspace, monkeypatch, name, first, second
):
    (added,) = add(workspace, name, first)
    Editor(workspace).submit(added.id, [Finish()])
    monkeypatch.delattr(importing, "tag_document")
    (again,) = add(workspace, name, second, DAY)
    (exported,) = add(workspace, added.name, workspace.source(added.id)[1].decode())
    assert (added.undated, again.outcome, again.warnings) == (True, Outcome.PRESENT, (OTHER_DATE,))
    assert exported.id == added.id
    assert [each.progress.finished for each in workspace.listings()] == [True]


def test_rows_added_above_others_leave_those_as_they_were(workspace):
    add(workspace, "t.csv", "text\nIt sank.")
    reports = add(workspace, "t.csv", "text\nIt rained.\nIt sank.")
    assert [each.outcome for each in reports] == [Outcome.ADDED, Outcome.PRESENT]


def test_tagging_holds_no_lock_on_the_workspace(workspace, monkeypatch):
    tag = importing.tag_document

    def while_writing(*arguments):
        with closing(sqlite3.connect(workspace.folder / FILE_NAME, timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
        return tag(*arguments)

    monkeypatch.setattr(importing, "tag_document", while_writing)
    reports = add(workspace, "t.csv", "text\nIt rained.\nIt sank.")
    assert [is_untagged(load_draft(workspace, each.id).document) for each in reports] == [False, False]


def test_without_spacy_stories_are_refused_with_a_remedy_and_timeml_is_imported(workspace, monkeypatch):
    def missing():
        raise ModelError("Install it.")

    monkeypatch.setattr("annotator.nlp.parsing.pipeline", missing)
    uploads = [("a.txt", TEXT.encode()), ("b.txt", TEXT.encode()), ("c.tml", story().encode())]
    first, second, tagged = import_documents(workspace, find_uploaded_inputs(uploads))
    assert ("Install it." in first.problem, "not imported" in second.problem) == (True, True)
    assert [each.id for each in workspace.listings()] == [tagged.id]


def test_the_id_above_a_story_cannot_be_tagged(workspace):
    (report,) = import_documents(workspace, [from_text(TEXT, title="Strike ends")])
    start = load_draft(workspace, report.id).document.text.index("Strike-ends")
    request = ask(Action.ADD_SPAN, kind=Kind.EVENT, extent=(start, start + 6), quote="Strike")
    (edit,) = Editor(workspace).submit(report.id, [request])
    assert (edit.action, edit.spans, "the document's id" in edit.note) == (Action.REFUSED, (), True)


def test_the_list_of_documents_follows_edits_to_the_spans(workspace):
    (report,) = add(workspace, "story.txt", TEXT)
    before, document = workspace.listing(report.id), load_draft(workspace, report.id).document
    event = next(key for key, each in document.mentions.items() if each.text == "returned")
    requests = [ask(Action.DELETE_SPAN, span=event), ask(Action.SET_DATE, attributes={"value": str(DAY)})]
    Editor(workspace).submit(report.id, requests)
    after = workspace.listing(report.id)
    assert (after.events, after.times) == (before.events - 1, before.times + 1)
    assert (before.warnings, after.warnings) == (1, 0)
