"""`tlinker annotate` with `--scheme` and `--to`."""

import json
from dataclasses import replace

import pytest

import annotator
from annotator.errors import OutputError
from annotator.formats.output.choice import OutputFormat
from annotator.formats.pair_tables import read_rows
from annotator.formats.schemes import preset
from annotator.proposals.listing import list_pairs
from annotator.relations.estimates import Estimate
from annotator.resources import SAMPLE_CORPUS
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Origin
from annotator.workflows import annotating
from annotator.workflows.annotating import Annotator, complete_links
from tests.support.documents import claims, parse, story, tlink

LINKED = SAMPLE_CORPUS / "timebank" / "dairy-takeover.tml"
PROPOSED = ' origin="tlinker:proposed model=old confidence=0.60"'


class Says:
    """A model with an opinion on only the pairs of these claims."""

    name = "says"

    def __init__(self, *said):
        self.said = [claim.split() for claim in said]

    def estimate(self, analysis, asked=(), *, choose=True):
        return [Estimate(source, target, {label: 0.9}, "", False) for source, label, target in self.said]


def labelled(content, model, *pairs):
    scheme = preset("dense")
    table = {"story": [tuple(pair.split()) for pair in pairs]}
    scheme = replace(scheme, pairs=replace(scheme.pairs, table=table))
    return complete_links(TemporalGraph(parse(content), scheme), model)[0]


def records(folder):
    return [json.loads(line) for line in (folder / "documents.jsonl").read_text("utf-8").splitlines()]


def test_a_pair_on_which_the_model_has_no_opinion_gets_what_follows_or_else_vague():
    links = labelled(
        story(), Says("ei1 BEFORE ei2", "ei3 AFTER ei2"), "ei1 ei2", "ei1 ei3", "ei2 ei3", "ei3 ei4"
    )
    assert claims(links) == ["ei1 BEFORE ei2", "ei1 BEFORE ei3", "ei2 BEFORE ei3", "ei3 VAGUE ei4"]
    assert [(link.origin, link.confidence) for link in links.values()] == [
        (Origin.PROPOSED, confidence) for confidence in (0.9, None, 0.9, None)
    ]


def test_earlier_proposals_stay_only_where_they_fit():
    old = ("ei1 AFTER ei3", "ei3 INCLUDES ei4", "ei4 BEFORE ei1", "ei4 BEFORE ei5")
    tail = "\n".join(tlink(claim, number, PROPOSED) for number, claim in enumerate(old, 3))
    content = story("ei1 BEFORE ei2", "ei2 BEFORE ei3", tail=tail)
    links = labelled(content, Says("ei3 BEFORE ei4"), "ei1 ei3", "ei3 ei4")
    assert sorted((link.source, link.relation, link.target, link.origin) for link in links.values()) == [
        ("ei1", "BEFORE", "ei2", Origin.FILE),
        ("ei1", "BEFORE", "ei3", Origin.INFERRED),
        ("ei2", "BEFORE", "ei3", Origin.FILE),
        ("ei3", "INCLUDES", "ei4", Origin.PROPOSED),
        ("ei4", "BEFORE", "ei5", Origin.PROPOSED),
    ]


@pytest.mark.parametrize("name", ["matres", "dense", "tempeval"])
def test_every_pair_is_labelled_consistently_even_after_a_run_under_another_scheme(run, tmp_path, name):
    scheme, document = preset(name), annotator.read(LINKED)
    assert run("annotate", LINKED, "--out", tmp_path / "first").code == 0
    for source, out in (("first", "second"), ("second", "third")):
        assert run("annotate", tmp_path / source, "--scheme", name, "--out", tmp_path / out).code == 0
    second, third = (tmp_path / out / LINKED.name for out in ("second", "third"))
    assert second.read_bytes() == third.read_bytes()
    accepted = {
        key: replace(link, origin=Origin.PERSON) for key, link in annotator.read(second).links.items()
    }
    assert TemporalGraph(document, scheme, accepted).conflicts == []

    assert run("annotate", tmp_path / "first", "--scheme", name, "--to", "jsonl", "--out", tmp_path).code == 0
    (record,) = records(tmp_path)
    links = [link for link in record["links"] if link["type"] == "TLINK"]
    ids = {"DCT": record["date_id"]}
    pairs = tuple((link["source"], ids.get(link["target"], link["target"])) for link in links)
    assert pairs == list_pairs(document, scheme.pairs).pairs
    assert {link["relation"] for link in links} <= {choice.name for choice in scheme.choices}
    assert {link["origin"] for link in links} == {"file", "inferred", "proposed"}


@pytest.mark.parametrize(("name", "has_tlinks"), [("dense", True), ("tempeval", True), ("matres", False)])
def test_timeml_has_tlinks_where_the_schemes_corpus_does(run, tmp_path, name, has_tlinks):
    (tmp_path / "a.tml").write_text(story(), "utf-8")
    result = run("annotate", tmp_path / "a.tml", "--scheme", name, "--out", tmp_path / "out")
    content = (tmp_path / "out" / "a.tml").read_text("utf-8")
    assert ("<TLINK" in content, "tlinker-link" in content) == (has_tlinks, not has_tlinks)
    assert ("in comments that only it reads" in result.err) is not has_tlinks


def test_given_pairs_are_the_only_rows_and_keep_their_direction(run, tmp_path):
    (tmp_path / "a.tml").write_text(story("ei5 NONE ei1", "ei2 NONE ei3"), "utf-8")
    words = "--scheme", "matres", "--given-pairs", "--to", "table"
    assert run("annotate", tmp_path / "a.tml", *words, "--out", tmp_path).code == 0
    rows = list(read_rows((tmp_path / "pairs.tsv").read_text("utf-8"), "pairs.tsv"))
    assert [(row.source, row.target) for row in rows] == [("ei5", "ei1"), ("ei2", "ei3")]
    assert all(preset("matres").label_named(row.relation) for row in rows)


def test_a_projects_table_gives_the_pairs_and_its_unknown_rows_are_reported(run, tmp_path):
    (tmp_path / "a.tml").write_text(story(), "utf-8")
    (tmp_path / "asked.tsv").write_text("a\te4\te1\na\te1\te77\n")
    (tmp_path / "own.toml").write_text('extends = "dense"\n[pairs]\ntable = "asked.tsv"\n')
    words = "--scheme", tmp_path / "own.toml", "--to", "table"
    result = run("annotate", tmp_path / "a.tml", *words, "--out", tmp_path / "out")
    assert (tmp_path / "out" / "pairs.tsv").read_text().split("\t")[:3] == ["a", "e4", "e1"]
    assert "1 pair that this document lacks: e1 e77" in result.err


@pytest.fixture
def stories(tmp_path):
    folder = tmp_path / "stories"
    (folder / "more").mkdir(parents=True)
    (folder / "a.txt").write_text("Crews walked out on Monday after talks failed.")
    (folder / "b.tml").write_text("<TimeML><TEXT>")
    (folder / "c.tml").write_text(story(), "utf-8")
    (folder / "more" / "c.tml").write_text(story("ei1 AFTER ei2"), "utf-8")
    return folder


def test_a_batch_goes_on_after_a_bad_file_and_never_overwrites_an_input(run, stories):
    words = (
        "annotate",
        stories,
        "--scheme",
        "matres",
        "--to",
        "jsonl",
        "--date",
        "2024-03-05",
        "--out",
        stories,
    )
    result = run(*words)
    assert result.code == 2
    assert "b.tml" in result.err
    assert "2 documents are called “c”" in result.err
    written = records(stories)
    assert [record["file"] for record in written] == ["a.tml", "c.tml", "more/c.tml"]
    assert (written[0]["text"], written[0]["date"]) == ((stories / "a.txt").read_text(), "2024-03-05")
    assert len(written[0]["links"]) == 1
    again = run(*words)
    assert (again.code, records(stories)) == (2, written)
    assert "documents.jsonl: this is an input" in again.err


@pytest.mark.slow
def test_several_workers_write_the_same_file(run, stories, tmp_path, monkeypatch):
    monkeypatch.setattr(annotating, "_BYTES_WORTH_A_WORKER", 1)
    for jobs in (1, 2):
        run(
            "annotate",
            stories,
            "--scheme",
            "dense",
            "--to",
            "jsonl",
            "--jobs",
            jobs,
            "--out",
            tmp_path / str(jobs),
        )
    assert len(records(tmp_path / "2")) == 3
    assert records(tmp_path / "2") == records(tmp_path / "1")


def test_an_interrupted_or_empty_batch_leaves_the_old_file(stories, tmp_path):
    old = tmp_path / "out" / "documents.jsonl"
    old.parent.mkdir()
    old.write_text("old")
    writing = Annotator(to=OutputFormat.JSONL)
    results = writing.run(writing.batch([stories], old.parent))
    assert next(results).part
    results.close()
    assert len(list(writing.run(writing.batch([stories / "b.tml"], old.parent)))) == 1
    assert [(path, path.read_text()) for path in old.parent.iterdir()] == [(old, "old")]
    with pytest.raises(OutputError, match="cannot be written"):
        list(writing.run(writing.batch([stories / "c.tml"], old)))
