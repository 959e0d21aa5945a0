import pytest

from annotator.correction.drafts import load_draft
from annotator.correction.editor import Editor
from annotator.editing.edits import Action
from annotator.formats.inputs import UNDATED, Tagging
from annotator.formats.link_tables import find_tables
from annotator.formats.schemes import preset
from annotator.formats.sources import find_uploads
from annotator.workflows.changing_scheme import change_scheme
from annotator.workflows.import_jobs import ImportRequest, documents_job
from annotator.workflows.importing import import_documents
from annotator.workflows.table_import import TableImport
from annotator.workspace.store import Workspace
from tests.support.documents import ask, story, tlink
from tests.support.team import Team

STORY = story("ei1 AFTER ei2", "ei4 BEFORE ei5").encode()
TABLE = "a\te1\te2\tb\na\te3\te2\tv\na\te3\tt0\tii\n"
ROWS = ["ei1 BEFORE ei2", "ei3 VAGUE ei2", "ei3 IS_INCLUDED t0"]


@pytest.fixture
def workspace(tmp_path):
    opened = Workspace(tmp_path)
    opened.change_settings(model="")
    change_scheme(opened, preset("dense"))
    list(import_documents(opened, find_uploads([("a.tml", STORY), ("b.tml", STORY)])))
    yield opened
    opened.close()


def begin(workspace, text=TABLE):
    return TableImport(workspace, find_tables(workspace.settings().base, uploads=[("t.txt", text.encode())]))


def link(workspace, text=TABLE):
    linking = begin(workspace, text)
    list(linking.run())
    return linking.report()


def claims(workspace, number=1):
    links = load_draft(workspace, number).links.values()
    return [f"{link.source} {link.relation} {link.target}" for link in links]


def state(workspace):
    logs = [load_draft(workspace, listing.id).log for listing in workspace.listings()]
    return logs, workspace.listings(), list(workspace.scheme_versions())


def edit(workspace, what, **given):
    (made,) = Editor(workspace).submit(1, [ask(what, **given)])
    assert made.action is not Action.REFUSED, made.note


def test_the_tables_links_and_pairs_replace_the_files_own_and_the_bytes_stay(workspace):
    report = link(workspace)
    assert claims(workspace) == ROWS
    assert [done.action for done in load_draft(workspace, 1).log] == [Action.SET_ASIDE, Action.IMPORT_LINKS]
    assert workspace.source(1)[1] == STORY
    assert workspace.settings().scheme.pairs.table == {"a": (("e1", "e2"), ("e3", "e2"), ("e3", "t0"))}
    progress = workspace.listing(1).progress
    assert (progress.answered, progress.open) == (3, 0)
    assert load_draft(workspace, 2).log == []
    assert report.summary() == [
        "3 links from tables added to 1 document.",
        "2 links of the files' own set aside. In the app, “Bring back” restores those whose pairs have no other link.",
        "1 document not in the tables, and left unchanged: b.tml.",
    ]


def test_importing_again_changes_nothing_even_after_links_were_brought_back(workspace):
    link(workspace)
    edit(workspace, Action.BRING_BACK)
    assert claims(workspace) == [*ROWS, "ei4 BEFORE ei5"]
    before = state(workspace)
    assert link(workspace).summary()[0] == "The tables added no links."
    assert state(workspace) == before


def test_corrections_and_deletions_are_kept_and_reported(workspace):
    link(workspace)
    edit(workspace, "ei2 BEFORE ei1")
    edit(workspace, Action.DELETE, key="ei2 ei3", source="ei3", target="ei2")
    edit(workspace, "ei3 IS_INCLUDED t0")
    before = state(workspace)
    changed, deleted = link(workspace).notes()
    assert state(workspace) == before
    assert changed == (
        "t.txt, line 1: the row says that “opened” (ei1) is before “flooded” (ei2), but in a.tml someone "
        "answered AFTER, which is kept."
    )
    assert deleted.startswith("t.txt, line 2: ")
    assert deleted.endswith("someone deleted that link.")


def test_an_answer_from_before_the_import_is_kept(workspace):
    edit(workspace, "ei1 INCLUDES ei2")
    (linked,) = link(workspace).documents
    assert claims(workspace) == ["ei1 INCLUDES ei2", *ROWS[1:]]
    assert (linked.added, linked.set_aside, linked.differing) == (2, 1, 1)


def test_a_persons_answer_that_came_in_the_file_is_kept(workspace):
    exported = story(tail=tlink("ei1 AFTER ei2", extra=' origin="tlinker:person"'))
    list(import_documents(workspace, find_uploads([("c.tml", exported.encode())])))
    assert link(workspace, "c e1 e2 b\nc e2 e3 b").documents[0].differing == 1
    assert claims(workspace, 3) == ["ei1 AFTER ei2", "ei2 BEFORE ei3"]


def test_a_later_table_adds_pairs_and_replaces_only_labels_that_nobody_touched(workspace):
    link(workspace)
    edit(workspace, Action.BRING_BACK)
    edit(workspace, "ei1 BEFORE ei2")
    (linked,) = link(workspace, "a e1 e2 a\na e3 e2 a\na e5 e4 b\n").documents
    assert claims(workspace) == ["ei1 BEFORE ei2", "ei3 AFTER ei2", "ei3 IS_INCLUDED t0", "ei5 BEFORE ei4"]
    assert (linked.added, linked.replaced, linked.set_aside, linked.differing) == (1, 1, 1, 1)
    assert len(workspace.settings().scheme.pairs.table["a"]) == 4


def test_an_import_can_be_undone_and_then_made_again(workspace):
    link(workspace)
    edit(workspace, Action.UNDO)
    edit(workspace, Action.UNDO)
    assert sorted(claims(workspace)) == ["ei1 AFTER ei2", "ei4 BEFORE ei5"]
    link(workspace)
    assert claims(workspace) == ROWS


def test_an_interrupted_import_is_completed_by_repeating_it(workspace):
    both = TABLE + TABLE.replace("a\t", "b\t")
    next(begin(workspace, both).run())
    versions = len(list(workspace.scheme_versions()))
    assert [linked.added for linked in link(workspace, both).documents] == [0, 3]
    assert claims(workspace, 1) == claims(workspace, 2) == ROWS
    assert workspace.settings().scheme.pairs.table.keys() == {"a", "b"}
    assert len(list(workspace.scheme_versions())) == versions + 1


@pytest.mark.parametrize("reason", ["it is finished", "no row of the table"])
def test_a_finished_document_or_one_that_no_row_fits_is_left_alone(workspace, reason):
    if is_finished := "finished" in reason:
        edit(workspace, Action.FINISH)
    before = state(workspace)
    assert reason in link(workspace, TABLE if is_finished else "a e8 e9 b").notes()[0]
    assert state(workspace) == before


def test_an_assigned_document_keeps_its_links_and_its_pairs(workspace):
    Team(workspace).give(story("ei1 AFTER ei2"), name="c.tml")
    before = state(workspace)
    assert link(workspace, "c e1 e2 b").notes() == [
        "c.tml: left as it is, because it is assigned to someone."
    ]
    assert state(workspace) == before


def test_an_upload_brings_documents_and_their_table_together(workspace):
    uploads = [("table.txt", TABLE.replace("a\t", "c\t").encode()), ("c.tml", STORY)]
    job = documents_job(workspace, ImportRequest(uploads, [], UNDATED, Tagging.NOTHING))
    job.thread.start()
    job.thread.join()
    assert (job.failure, job.total, [report.name for report in job.reports]) == (None, 1, ["c.tml"])
    assert job.tables.summary()[0] == "3 links from tables added to 1 document."
    assert claims(workspace, 3) == ROWS
