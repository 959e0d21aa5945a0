"""`tlinker export` under a scheme, and with `--scheme` and `--to`."""

import csv
import json
from dataclasses import replace

import pytest

from annotator.correction.editor import Editor
from annotator.correction.review import Review
from annotator.drawing.export import drawing
from annotator.editing.draft import Draft
from annotator.editing.edits import Action
from annotator.errors import ModelError
from annotator.formats.schemes import preset
from annotator.timeml.filters import Filters
from annotator.timeml.links import Link, Origin
from annotator.workflows import export_links
from annotator.workflows.changing_scheme import change_scheme
from annotator.workspace.records import Settings
from annotator.workspace.store import Workspace
from tests.support.documents import ask, claims, parse, store, story, tlink

PAIRS = (("ei1", "ei2"), ("ei3", "ei1"), ("ei2", "ei3"), ("ei3", "ei4"))


class Project:
    """A workspace with one story, whose scheme lists `PAIRS`."""

    def __init__(self, run, folder, name, content):
        self.run, self.folder, self.scheme = run, folder, preset(name)
        self.workspace = Workspace(folder / "workspace")
        self.workspace.change_settings(model="")
        if self.scheme.pairs.lists:
            change_scheme(
                self.workspace, replace(self.scheme, pairs=replace(self.scheme.pairs, table={"story": PAIRS}))
            )
        else:
            change_scheme(self.workspace, self.scheme)
        self.number = store(self.workspace, content)

    def answer(self, *answers):
        for answer in answers:
            source, name, target = answer.split()
            request = ask(f"{source} {self.scheme.label_named(name)} {target}")
            editor = Editor(self.workspace)
            (edit,) = editor.submit(self.number, [request])
            assert edit.action is not Action.REFUSED, edit.note
        return self

    def export(self, name, *words):
        self.result = self.run(
            "export", "--workspace", self.folder / "workspace", "--out", self.folder, *words
        )
        assert self.result.code == 0, self.result.err
        return (self.folder / name).read_text("utf-8-sig")

    def answers(self, *words):
        links = json.loads(self.export("documents.jsonl", "--to", "jsonl", *words))["links"]
        return [
            " ".join(link[field] for field in ("source", "relation", "target", "origin")) for link in links
        ]


@pytest.fixture
def project(run, tmp_path):
    made = []

    def make(name, content=None):
        made.append(Project(run, tmp_path / str(len(made)), name, content or story()))
        return made[-1]

    yield make
    for opened in made:
        opened.workspace.close()


@pytest.mark.parametrize("name", ["matres", "dense"])
def test_implied_answers_are_written_once_and_never_outlive_their_premises(project, name):
    first = project(name).answer("ei1 BEFORE ei2", "ei2 BEFORE ei3")
    expected = ["ei1 BEFORE ei2 person", "ei3 AFTER ei1 inferred", "ei2 BEFORE ei3 person"]
    assert first.answers("--reviewed-only") == [expected[0], expected[2]]
    assert "1 pair of the scheme still open; 1 unreviewed link left out." in first.result.err
    assert first.answers() == first.answers("--scheme", name) == expected
    assert "story.tml: 1 pair of the scheme still open." in first.result.err
    content = first.export("story.tml")
    assert ("<TLINK" in content) is (name == "dense")
    assert ("keeps 3 answers in comments" in first.result.err) is (name == "matres")

    second = project(name, content)
    assert second.export("story.tml") == content
    assert second.answers() == second.answers("--reviewed-only", "--inferred") == expected
    assert second.answers("--reviewed-only") == [expected[0], expected[2]]
    second.answer("ei2 VAGUE ei3")
    assert second.answers() == ["ei1 BEFORE ei2 person", "ei2 VAGUE ei3 person"]
    assert "tlinker:inferred" not in second.export("story.tml")
    assert "1 inferred or proposed link that your edits outdated left out" in second.result.err


def test_a_document_whose_inferred_links_pass_the_limit_is_refused_and_the_others_are_written(
    run, tmp_path, monkeypatch
):
    workspace, out = Workspace(tmp_path / "workspace"), tmp_path / "out"
    chain = story("ei1 BEFORE ei2", "ei2 BEFORE ei3", "ei3 BEFORE ei4")
    store(workspace, chain, "long.tml")
    store(workspace, story("ei1 BEFORE ei2", "ei2 BEFORE ei3"), "short.tml")
    monkeypatch.setattr(export_links, "MAX_ELEMENTS", len(parse(chain).markup.elements) + 2)
    result = run("export", "--workspace", workspace.folder, "--out", out, "--inferred")
    assert result.code == 2 and "long.tml: the links that follow would take it past the limit" in result.err
    assert [path.name for path in out.iterdir()] == ["short.tml"]
    assert "ei1 BEFORE ei3" in claims(parse((out / "short.tml").read_bytes()).links)


def test_imported_proposals_are_rows_unless_only_reviewed_links_are_wanted(project):
    made = project("dense", story(tail=tlink("ei4 AFTER ei3", 1, ' origin="tlinker:proposed"')))
    assert made.export("pairs.tsv", "--to", "table") == "story\te3\te4\tb\n"
    assert "This layout cannot mark its 1 proposed answer" in made.result.err
    assert made.export("pairs.tsv", "--to", "table", "--reviewed-only") == ""
    assert "1 unreviewed link left out" in made.result.err


def test_inferred_adds_unlisted_pairs_in_the_schemes_labels_and_the_csv_names_them(project):
    made = project("matres", story("ei4 BEFORE ei5")).answer("ei2 BEFORE ei3", "ei3 EQUAL ei4")
    assert made.answers("--inferred", "--csv")[2:] == [
        "ei2 BEFORE ei4 inferred",
        "ei2 BEFORE ei5 inferred",
        "ei3 BEFORE ei5 inferred",
    ]
    with (made.folder / "links.csv").open(encoding="utf-8-sig") as stream:
        relations = [row["relation"] for row in csv.DictReader(stream)]
    assert relations[:4] == ["BEFORE (another scheme's)", "BEFORE", "EQUAL", "BEFORE"]


def test_another_scheme_translates_by_meaning_and_leaves_the_workspace_alone(project):
    made = project("dense").answer("ei1 BEFORE ei2", "ei3 INCLUDES ei4")
    before = made.workspace.settings(), list(made.workspace.scheme_versions())
    # Under Dense, an event may start together with one that it includes, so MATRES has no label for that.
    assert made.answers("--scheme", "matres") == ["ei1 BEFORE ei2 person"]
    assert "1 link that the scheme has no label for" in made.result.err
    links = parse(made.export("story.tml", "--scheme", "tempeval")).links
    assert claims({key: link for key, link in links.items() if link.origin is Origin.PERSON}) == [
        "ei1 BEFORE ei2",
        "ei3 OVERLAP ei4",
    ]
    assert (made.workspace.settings(), list(made.workspace.scheme_versions())) == before


def test_a_document_beside_the_projects_table_has_rows_only_once_someone_works_on_it(project):
    made = project("dense")
    made.number = store(made.workspace, story("ei1 BEFORE ei2").replace("café", "shop"), "other.tml")
    assert made.export("pairs.tsv", "--to", "table") == ""
    assert "1 document that the scheme's table lacks and nobody has worked on: other.tml" in made.result.err
    assert (
        made.answer("ei2 AFTER ei3").export("pairs.tsv", "--to", "table")
        == "other\te1\te2\tb\nother\te2\te3\ta\n"
    )


def test_peoples_answers_are_exported_when_the_pairs_cannot_be_listed(project, monkeypatch):
    def fail(*_):
        raise ModelError("spaCy is missing.")

    made = project("matres").answer("ei2 AFTER ei1")
    monkeypatch.setattr(export_links, "list_pairs", fail)
    assert len(made.answers()) == 1
    assert "no implied answer was added: spaCy is missing." in made.result.err


def test_the_file_from_which_stories_were_imported_is_not_overwritten(run, tmp_path):
    source = tmp_path / "documents.jsonl"
    source.write_text(content := '{"text": "Crews left."}\n')
    assert run("import", source, "--no-tag", "--workspace", tmp_path / "workspace").code == 0
    result = run("export", "--to", "jsonl", "--workspace", tmp_path / "workspace", "--out", tmp_path)
    assert (result.code, source.read_text()) == (2, content)
    assert "this file was imported" in result.err


@pytest.mark.parametrize(
    ("panel", "extension"), [("whole", "graphml"), ("whole", "svg"), ("whole", "html"), ("timeline", "html")]
)
def test_pictures_never_show_how_a_label_is_stored(panel, extension):
    scheme, draft = preset("thyme"), Draft(parse(story()))
    draft.links["a"] = Link("ei1", scheme.label_named("CONTAINS"), "ei2", Origin.PERSON)
    review = Review(draft, Settings(model="", base=scheme), proposing=False)
    picture = drawing(review, panel, Filters.from_view({}, panel), extension).decode()
    assert "flooded" in picture
    assert "CONTAINED-BY(" not in picture
    assert extension != "graphml" or ">CONTAINS<" in picture


@pytest.mark.parametrize(
    ("name", "tables", "unresolved"),
    [("matres", ["matres-timebank.txt", "matres-aquaint.txt"], 4), ("dense", ["TimebankDense.T3.txt"], 0)],
)
def test_a_corpus_is_exported_as_the_table_from_which_it_was_imported(
    run, data, tmp_path, name, tables, unresolved
):
    paths, place = [data / "links" / table for table in tables], ("--workspace", tmp_path / "workspace")
    assert run("import", data / "timeml" / "tbaq-cleaned", *paths, "--scheme", name, *place).code == 0
    assert run("export", "--to", "table", "--out", tmp_path, *place).code == 0
    given = b"".join(path.read_bytes() for path in paths).splitlines(keepends=True)
    # These rows name an instance 0, which the document does not have.
    resolved = [row for row in given if not (row.startswith(b"WSJ910225-0066\t") and b"\t0\t" in row)]
    assert len(given) - len(resolved) == unresolved
    assert (tmp_path / "pairs.tsv").read_bytes().splitlines(keepends=True) == resolved


def test_a_tables_labels_in_comments_are_not_counted_as_tlinks(project, tmp_path):
    made, table = project("matres"), tmp_path / "table.tsv"
    table.write_text("story\topened\tflooded\t1\t2\tEQUAL\n")
    assert made.run("import", table, "--workspace", made.folder / "workspace").code == 0
    assert "<TLINK" not in made.export("story.tml")
    assert "It holds no TLINKs." in made.result.out
    assert "keeps 1 answer in comments" in made.result.err
