"""`tlinker convert`, and the options that it shares with `export` and `annotate`."""

import json
import subprocess
import sys

import pytest

from annotator.formats.output.splits import Split, read_shares
from tests.support.documents import parse, story, tlink

PROPOSED = ' origin="tlinker:proposed model=mine confidence=0.60"'
DRAFT = story(
    "ei1 BEFORE ei2",
    tail=tlink("ei3 BEFORE ei4", 2, PROPOSED) + '<!-- tlinker-spans {"proposed": ["ei2", "ei3", "ei4"]} -->',
)


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    for number in range(10):
        (tmp_path / "corpus" / f"s{number}.tml").write_text(story("ei1 BEFORE ei2"), "utf-8")
    return tmp_path / "corpus"


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def test_timeml_is_copied_byte_for_byte_with_no_model_and_no_workspace(corpus, tmp_path):
    script = (
        "import atexit, sys; from annotator.cli.main import main;"
        "atexit.register(lambda: print({'spacy', 'sklearn', 'sqlalchemy'} & sys.modules.keys())); main()"
    )
    command = [sys.executable, "-c", script, "convert", corpus, "--out", tmp_path / "out"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == [f"10 documents written to {tmp_path / 'out'}.", "set()"]
    assert files(tmp_path / "out") == files(corpus)


def test_plain_text_is_not_tagged(run, tmp_path):
    (tmp_path / "crews.txt").write_text("Crews left on Monday.")
    run("convert", tmp_path / "crews.txt", "--to", "jsonl", "--date", "2024-03-05", "--out", tmp_path / "out")
    (record,) = records(tmp_path / "out" / "documents.jsonl")
    assert (record["text"], record["date"], record["spans"]) == ("Crews left on Monday.", "2024-03-05", [])


def test_markup_that_the_format_cannot_hold_is_counted(run, corpus, tmp_path):
    header = "<TITLE>Rain</TITLE><EXTRAINFO>wire</EXTRAINFO><!-- checked --><TEXT>"
    (corpus / "s0.tml").write_text(story().replace("<TEXT>", header).replace("café", "<ENAMEX>café</ENAMEX>"))
    assert (
        "the tags 5 ENAMEX, 1 EXTRAINFO, 1 <!-- -->."
        in run("convert", corpus, "--to", "jsonl", "--out", tmp_path / "a").err
    )
    (corpus / "s1.tml").write_text("<TimeML><TITLE>Undated</TITLE><TEXT>Crews left.</TEXT></TimeML>")
    assert "1 TITLE" in run("convert", corpus, "--to", "brat", "--out", tmp_path / "b").err
    assert run("convert", corpus, "--out", tmp_path / "c").err == ""


def test_a_broken_file_is_named_and_the_rest_are_written(run, corpus, tmp_path):
    (corpus / "s3.tml").write_text("<TimeML><TEXT>")
    result = run("convert", corpus, "--to", "jsonl", "--out", tmp_path / "out", "--json")
    assert (result.code, result.json()["documents"]) == (2, 9)
    assert "s3.tml" in result.json()["errors"][0]["message"]
    assert len(records(tmp_path / "out" / "documents.jsonl")) == 9


@pytest.mark.parametrize(
    ("name", "content", "to"),
    [
        ("story.txt", "Crews left.", "brat"),
        ("story.tml", story(), "timeml"),
        ("documents.jsonl", '{"text": "Crews left."}', "jsonl"),
        ("documents.jsonl", '{"text": ', "jsonl"),
    ],
    ids=["text", "timeml", "lines", "broken lines"],
)
def test_an_input_is_never_overwritten(run, tmp_path, name, content, to):
    (tmp_path / name).write_text(content, "utf-8")
    result = run("convert", tmp_path / name, "--to", to, "--out", tmp_path)
    assert result.code == 2
    assert f"{name}: this is an input" in result.err
    assert files(tmp_path) == {name: content.encode()}


def test_brat_files_are_not_written_over_those_that_were_read_or_imported(run, corpus, tmp_path):
    brat, workspace = tmp_path / "brat", tmp_path / "workspace"
    run("convert", corpus / "s1.tml", "--to", "brat", "--out", brat)
    (brat / "s1.ann").write_text("T1\tEVENT 10 16\topened\n")
    before = files(brat)
    assert run("import", brat, "--workspace", workspace).code == 0
    assert run("convert", brat, "--to", "brat", "--out", brat).code == 2
    assert run("export", "--workspace", workspace, "--to", "brat", "--out", brat).code == 2
    assert files(brat) == before
    result = run("export", "--workspace", workspace, "--originals", "--out", tmp_path / "out")
    assert "2 original files" in result.out
    assert files(tmp_path / "out" / "originals") == {name: before[name] for name in ("s1.ann", "s1.txt")}


def test_two_inputs_that_differ_only_in_their_extension_get_two_brat_files(run, tmp_path):
    for name in ("story.tml", "story.tml.xml"):
        (tmp_path / name).write_text(story(), "utf-8")
    run(
        "convert",
        tmp_path / "story.tml",
        tmp_path / "story.tml.xml",
        "--to",
        "brat",
        "--out",
        tmp_path / "out",
    )
    assert sum(name.endswith("story.ann") for name in files(tmp_path / "out")) == 2


def test_a_tables_rows_take_the_place_of_the_files_links(run, corpus, tmp_path):
    (tmp_path / "matres.txt").write_text("s1\topened\tclosed\t1\t3\tEQUAL\n")
    words = "convert", corpus, tmp_path / "matres.txt", "--scheme", "matres", "--out", tmp_path / "out"
    assert "9 documents that no table has rows for" in run(*words, "--to", "jsonl").err
    (record,) = records(tmp_path / "out" / "documents.jsonl")
    assert [(link["relation"], link["target"]) for link in record["links"]] == [("EQUAL", "ei3")]
    assert "keeps 1 answer in comments" in run(*words).err
    (link,) = parse((tmp_path / "out" / "s1.tml").read_bytes()).links.values()
    assert link.relation.startswith("EQUAL(")


@pytest.mark.parametrize("command", ["convert", "export"])
def test_reviewed_only_keeps_a_machine_made_span_only_under_a_confirmed_link(run, tmp_path, command):
    (tmp_path / "story.tml").write_text(DRAFT, "utf-8")
    source = [tmp_path / "story.tml"]
    if command == "export":
        run("import", *source, "--workspace", tmp_path / "workspace")
        source = ["--workspace", tmp_path / "workspace"]
    words = command, *source, "--reviewed-only", "--out", tmp_path / "out"
    result = run(*words, "--to", "jsonl")
    (record,) = records(tmp_path / "out" / "documents.jsonl")
    assert [span["id"] for span in record["spans"]] == ["ei1", "ei2", "ei5"]
    assert [link["origin"] for link in record["links"]] == ["file"]
    assert (
        "1 link and 2 spans" in result.err or "1 unreviewed link left out; 2 unreviewed spans" in result.err
    )
    run(*words)
    written = parse((tmp_path / "out" / "story.tml").read_bytes())
    assert ([*written.mentions], len(written.links), written.warnings) == (["t0", "ei1", "ei2", "ei5"], 1, ())


def test_a_split_is_the_same_for_every_command_and_format_and_follows_its_seed(run, corpus, tmp_path):
    def sets(folder, *words):
        result = run(*words, "--split", "60/20/20", "--out", tmp_path / folder)
        assert "6 in train, 2 in dev, 2 in test" in result.err
        lines = (tmp_path / folder).glob("*/*.jsonl")
        named = {(path.parent.name, record["id"]) for path in lines for record in records(path)}
        return named or {(path.parent.name, path.stem) for path in (tmp_path / folder).glob("*/s?.*")}

    run("import", corpus, "--workspace", tmp_path / "workspace")
    first = sets("a", "convert", corpus)
    assert len(first) == 10
    assert first == sets("b", "convert", *sorted(corpus.iterdir(), reverse=True), "--to", "jsonl")
    assert first == sets("c", "export", "--workspace", tmp_path / "workspace", "--to", "brat")
    assert first == sets("d", "annotate", corpus, "--model", "linear", "--to", "brat")
    assert (tmp_path / "d" / "dev" / "annotation.conf").is_file()
    assert first != sets("e", "convert", corpus, "--seed", "1")


def test_a_second_split_into_one_folder_warns_of_documents_in_two_sets(run, corpus, tmp_path):
    words = "convert", corpus, "--split", "50/50", "--out", tmp_path / "out"
    assert "earlier split" not in run(*words).err + run(*words).err
    result = run(*words, "--seed", "1")
    assert (
        f"An earlier split left {len(files(tmp_path / 'out')) - 10} documents in a second set" in result.err
    )


def test_relabelled_links_are_counted_and_another_schemes_are_explained(run, corpus, tmp_path):
    assert (
        "sure to hold: 10 links" in run("convert", corpus, "--scheme", "matres", "--out", tmp_path / "a").err
    )
    result = run("convert", tmp_path / "a", "--to", "brat", "--out", tmp_path / "b")
    assert "10 links that the scheme has no label for" in result.err
    assert "give that scheme" in result.err


def test_versions_of_a_story_stay_together_and_a_small_set_is_not_empty():
    split = Split(read_shares("98/1/1"))
    sets = split.sets_of(["ann/a.tml", "ben/a.tml", "b.tml", "c_orig.tml.xml"])
    assert (sorted(sets), sorted(sets.values())) == (["a", "b", "c"], ["dev", "test", "train"])
    assert "too few documents for 2 sets" in split.remarks({"train": 1})[1]


@pytest.mark.parametrize("shares", ["80/10", "100", "0.8/0.2", "100/0", "25/25/25/25", "", "a/b"])
def test_a_faulty_split_is_refused_before_anything_is_written(run, corpus, tmp_path, shares):
    result = run("convert", corpus, "--split", shares, "--out", tmp_path / "out")
    assert (result.code, (tmp_path / "out").exists()) == (2, False)
    assert "is no split" in result.err


@pytest.mark.parametrize(
    "command", [["convert"], ["annotate", "--model", "linear"], ["repair", "--model", "none"]]
)
def test_what_reading_leaves_out_is_counted_once_and_can_be_mapped(run, tmp_path, command):
    spans = [{"type": "Happening", "start": 6, "end": 10}, {"type": "Person", "start": 0, "end": 5}]
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "crews", "text": "Crews left.", "spans": spans}))
    result = run(*command, tmp_path / "in.jsonl", "--map", "Happening=EVENT", "--out", tmp_path / "out")
    assert "1 span with a name that is not known: Person (1)" in result.err
    mentions = parse((tmp_path / "out" / "crews.tml").read_bytes()).mentions.values()
    assert [mention.text for mention in mentions] == ["left"]
