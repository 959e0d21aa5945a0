import csv
import io
import sys
import zipfile

import pytest

from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.errors import InputError, OutputError
from annotator.formats.sources import find_files
from annotator.formats.tables import as_csv
from annotator.timeml.links import Origin
from annotator.workflows.exporting import (
    CSV_COLUMNS,
    FolderExport,
    as_zip,
    link_rows,
    prepare_exports,
    tlinks_in_words,
)
from annotator.workflows.importing import Outcome, import_documents
from annotator.workspace.store import Workspace
from tests.support.documents import ask, claims, parse, store, story, tlink

CHAIN = story("ei1 BEFORE ei2", "ei2 BEFORE ei3")


@pytest.fixture
def workspace(tmp_path, database):
    workspace = Workspace(tmp_path / "workspace", database)
    workspace.change_settings(model="")
    return workspace


def put(path, text=CHAIN):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def add(workspace, *paths):
    return list(import_documents(workspace, find_files(paths)))


def exported(workspace, number, **options):
    return next(prepare_exports(workspace, [number], **options))


def test_a_bad_file_does_not_stop_the_batch(workspace, tmp_path):
    paths = [put(tmp_path / f"{n:02}.tml", CHAIN[:99] if n == 3 else CHAIN) for n in range(30)]
    errors = [report for report in add(workspace, *paths) if isinstance(report, InputError)]
    assert [error.path for error in errors] == [str(paths[3])]
    assert len(workspace.listings()) == 29


def test_namesakes_stay_apart_in_a_folder_and_a_zip(workspace, tmp_path):
    texts = {"x/a.tml": CHAIN, "y/a.tml": CHAIN, "z/A.tml": story(), "w/a.tml/b.tml": story()}
    paths = [put(tmp_path / name, text) for name, text in texts.items()]
    add(workspace, *paths[:3], tmp_path / "w")
    out = tmp_path / "out"
    exports = list(FolderExport(workspace, out))
    expected = {name.removeprefix("x/"): text.encode() for name, text in texts.items()}
    assert {export.name: (out / export.name).read_bytes() for export in exports} == expected
    with zipfile.ZipFile(io.BytesIO(as_zip(exports))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == expected


def test_a_file_reached_by_two_paths_is_one_document(workspace, tmp_path):
    path = put(tmp_path / "corpus" / "part" / "a.tml")
    assert [report.outcome for report in add(workspace, tmp_path / "corpus", path)] == [
        "added",
        "already there",
    ]


def test_importing_again_keeps_corrections(workspace, tmp_path):
    path, editor = put(tmp_path / "in" / "a.tml"), Editor(workspace)
    (first,) = add(workspace, path)
    editor.submit(first.id, [ask("ei4 BEFORE ei5")])
    assert [(report.id, report.outcome) for report in add(workspace, path.parent)] == [
        (first.id, Outcome.PRESENT)
    ]
    editor.set_removed([first.id], True)
    assert [(report.id, report.outcome) for report in add(workspace, path)] == [(first.id, Outcome.RESTORED)]
    assert [(report.name, report.outcome) for report in add(workspace, put(path, story()))] == [
        ("in/a.tml", "added")
    ]
    assert "ei4 BEFORE ei5" in claims(load_draft(workspace, first.id).links)


@pytest.mark.parametrize(
    "folder",
    ["in", pytest.param("caf\udce9", marks=pytest.mark.skipif(sys.platform != "linux", reason="not UTF-8"))],
    ids=["plain", "latin-1"],
)
def test_export_never_overwrites_an_imported_file(workspace, tmp_path, folder):
    path = put(tmp_path / folder / "a.tml")
    (report,) = add(workspace, path)
    store(workspace, story(), "b.tml")
    Editor(workspace).submit(report.id, [ask("ei1 AFTER ei2")])
    refused, written = FolderExport(workspace, path.parent / ".." / folder)
    assert isinstance(refused, OutputError)
    assert written.name == "b.tml"
    assert path.read_bytes() == CHAIN.encode()


def test_export_cautions_about_conflicts_and_hidden_answers(workspace):
    number = store(workspace, CHAIN)
    assert exported(workspace, number).cautions() == []
    Editor(workspace).submit(number, [ask("ei3 BEFORE ei1"), ask("ei4 CANNOT_TELL ei5")])
    conflicts, hidden = exported(workspace, number).cautions()
    assert "1 conflict" in conflicts
    assert "will not see 1 answer" in hidden


def test_inferred_links_come_on_request_and_go_when_they_no_longer_follow(workspace):
    number = store(workspace, CHAIN)
    assert exported(workspace, number).timeml() == CHAIN.encode()
    content = exported(workspace, number, inferred=True).timeml()
    links = parse(content).links
    inferred = {key: link for key, link in links.items() if link.origin is Origin.INFERRED}
    assert claims(inferred) == ["ei1 BEFORE ei3"]
    again = store(workspace, content.decode(), "again.tml")
    assert exported(workspace, again, inferred=True).timeml() == content
    Editor(workspace).submit(again, [ask(Action.DELETE, key=next(iter(links)))])
    export = exported(workspace, again)
    assert (claims(parse(export.timeml()).links), export.dropped) == (["ei2 BEFORE ei3"], 1)


def test_an_export_says_which_links_nobody_reviewed_and_can_leave_them_out(workspace):
    proposed = tlink("ei1 BEFORE ei3", 9, ' origin="tlinker:proposed model=linear confidence=0.60"')
    number = store(workspace, story("ei1 BEFORE ei2", "ei2 BEFORE ei3", tail=proposed))
    whole, reviewed = exported(workspace, number), exported(workspace, number, reviewed_only=True)
    assert tlinks_in_words(whole.tlinks) == "3 TLINKs: 2 as imported, 1 proposed and not reviewed"
    assert whole.cautions() == ["it holds 1 proposed link that nobody has reviewed"]
    assert (reviewed.timeml(), reviewed.cautions()) == (CHAIN.encode(), ["1 unreviewed link left out"])
    both = exported(workspace, number, reviewed_only=True, inferred=True)
    assert tlinks_in_words(both.tlinks) == "3 TLINKs: 2 as imported, 1 inferred"


@pytest.mark.parametrize("answers", [[], ["ei4 BEFORE ei5"]], ids=["unedited", "edited"])
def test_a_finished_mark_goes_to_another_workspace_until_it_is_reopened(workspace, tmp_path, answers):
    number = store(workspace, CHAIN, "a.tml")
    store(workspace, CHAIN, "b.tml")
    Editor(workspace).submit(number, [ask(answer) for answer in answers])
    unfinished = exported(workspace, number).timeml()
    Editor(workspace).submit(number, [ask(Action.FINISH)])
    list(FolderExport(workspace, tmp_path / "out"))
    assert (tmp_path / "out" / "b.tml").read_text() == CHAIN

    other = Workspace(tmp_path / "other")
    first, second = add(other, tmp_path / "out")
    assert (first.finished, second.finished) == (True, False)
    assert [listing.progress.finished for listing in other.listings()] == [True, False]
    assert exported(other, first.id).timeml() == (tmp_path / "out" / "a.tml").read_bytes()
    Editor(other).submit(first.id, [ask(Action.REOPEN)])
    assert exported(other, first.id).timeml() == unfinished


def test_a_workspaces_own_export_is_already_there_and_an_older_one_is_named_as_a_twin(workspace, tmp_path):
    number, editor = store(workspace, CHAIN, "a.tml"), Editor(workspace)
    editor.submit(number, [ask("ei4 BEFORE ei5"), ask(Action.FINISH)])
    list(FolderExport(workspace, tmp_path / "out"))
    (same,) = add(workspace, tmp_path / "out")
    assert (same.id, same.outcome, same.twin) == (number, Outcome.PRESENT, None)

    editor.submit(number, [ask("ei3 BEFORE ei4")])
    (older,) = add(workspace, tmp_path / "out")
    assert (older.name, older.outcome, older.twin) == ("out/a.tml", Outcome.ADDED, "a.tml")
    assert "another version of this story, a.tml" in str(older.warnings[0])
    (namesake,) = add(workspace, put(tmp_path / "in" / "a.tml", CHAIN.replace("café", "mill")))
    assert (namesake.outcome, namesake.twin) == (Outcome.ADDED, None)


def test_csv_cells_stay_text(workspace):
    text = story("ei1 BEFORE ei2").replace("opened", "=1+1").replace("flooded", '"rosé", too')
    table = as_csv(CSV_COLUMNS, link_rows(exported(workspace, store(workspace, text, "@a.tml"))))
    (row,) = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    assert (row["document"], row["source_text"], row["target_text"]) == ("'@a.tml", "'=1+1", '"rosé", too')
