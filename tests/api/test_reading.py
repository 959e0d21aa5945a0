import json
import warnings
import zipfile

import pytest

import annotator
from annotator import SAMPLE_CORPUS, InputError, Origin, OutputError, TlinkerError, read_corpus
from annotator.workspace.store import Workspace
from tests.support.documents import claims, parse, story
from tests.support.team import Team


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "more").mkdir(parents=True)
    (tmp_path / "in" / "a.tml").write_text(story("ei1 BEFORE ei2"), "utf-8")
    (tmp_path / "in" / "more" / "b.tml").write_text(story(), "utf-8")
    return tmp_path / "in"


def names(documents):
    return [f"{document.folder}/{document.name}".lstrip("/") for document in documents]


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_folder_an_archive_and_a_file_give_the_files_bytes_under_their_names(folder, tmp_path):
    (folder / "README.md").write_text("About these.")
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for path in sorted(folder.rglob("*.*")):
            archive.write(path, path.relative_to(folder))
    for path in (folder, str(tmp_path / "in.zip")):
        assert [(d.folder, d.name, d.content) for d in read_corpus(path)] == [
            (inner, name, (folder / inner / name).read_bytes())
            for inner, name in (("", "a.tml"), ("more", "b.tml"))
        ]
    assert names(read_corpus(folder / "more" / "b.tml")) == ["b.tml"]


def test_a_broken_file_raises_in_its_turn_or_is_skipped_with_a_warning(folder):
    (folder / "broken.tml").write_text("<TimeML><TEXT>")
    (folder / "notes.docx").write_text("?")
    documents = read_corpus(folder)
    assert next(documents).name == "a.tml"
    with pytest.raises(InputError, match=r"broken\.tml"):
        next(documents)
    with pytest.warns(UserWarning) as caught:
        assert names(read_corpus(folder, skip_errors=True)) == ["a.tml", "more/b.tml"]
    skipped, passed_over = (str(warning.message) for warning in caught)
    assert "broken.tml" in skipped and "notes.docx: passed over" in passed_over


@pytest.mark.parametrize("skip_errors", [False, True])
@pytest.mark.filterwarnings("ignore:Skipped")
def test_a_path_without_documents_is_an_error_and_is_not_made_a_workspace(tmp_path, skip_errors):
    for path, message in ((tmp_path / "gone", "no such file"), (tmp_path, "holds no")):
        with pytest.raises(InputError, match=message):
            list(read_corpus(path, skip_errors=skip_errors))
    assert not list(tmp_path.iterdir())


def test_plain_text_comes_untagged_with_its_date_and_can_be_tagged(tmp_path):
    (tmp_path / "stories.csv").write_text("id,date,text\nferry,2024-03-05,Crews walked out on Monday.\n")
    (document,) = read_corpus(tmp_path)
    assert list(document.mentions) == [document.creation_time.id]
    tagged = annotator.tag(document, model="linear")
    assert (tagged.name, tagged.mentions["t1"].attributes["value"]) == ("ferry.tml", "2024-03-04")


def test_a_table_of_pairs_takes_the_place_of_the_files_links(folder, tmp_path):
    table = tmp_path / "matres.txt"
    table.write_text("a\tflooded\tclosed\t2\t3\tEQUAL\na\topened\tgone\t1\t9\tAFTER\n")
    with pytest.warns(UserWarning) as caught:
        (document,) = read_corpus(folder, scheme="matres", links=table)
    assert annotator.links_frame(document)[["source", "relation", "target"]].values.tolist() == [
        ["ei2", "EQUAL", "ei3"]
    ]
    stray, uncovered = (str(warning.message) for warning in caught)
    assert "line 2" in stray and "b.tml" in uncovered
    with pytest.raises(InputError, match="no document has a name that the rows give"):
        list(read_corpus(folder / "more", scheme="matres", links=table))


@pytest.mark.parametrize("to", ["timeml", "jsonl", "brat"])
def test_a_written_corpus_is_read_back_with_the_same_links(tmp_path, to):
    documents = list(read_corpus(SAMPLE_CORPUS / "timebank"))
    with warnings.catch_warnings(action="ignore"):
        annotator.write_corpus(documents, tmp_path, to=to)
    assert {d.name: claims(d.links) for d in read_corpus(tmp_path)} == {
        d.name: claims(d.links) for d in documents
    }


def test_a_corpus_can_be_split_and_kept_to_what_is_reviewed(tmp_path):
    proposal = annotator.Link("ei2", "BEFORE", "ei3", Origin.PROPOSED, "m", 0.5)
    documents = [
        annotator.with_links(document, [proposal]) for document in read_corpus(SAMPLE_CORPUS / "timebank")
    ]
    with pytest.warns(UserWarning) as caught:
        annotator.write_corpus(documents, tmp_path, to="jsonl", reviewed_only=True, split="70/30", seed=1)
    assert any("no person has confirmed them: 7 links" in str(warning.message) for warning in caught)
    sets = [
        [json.loads(line) for line in path.read_bytes().splitlines()] for path in tmp_path.rglob("*.jsonl")
    ]
    assert sorted(map(len, sets)) == [2, 5]
    assert {link["origin"] for records in sets for record in records for link in record["links"]} == {"file"}


def test_writing_a_corpus_refuses_what_would_write_nothing_useful(tmp_path):
    for documents, options, message in [
        ([], {}, "only once"),
        ([parse(story())], {"split": "80/30"}, "no split"),
    ]:
        with pytest.raises(OutputError, match=message):
            annotator.write_corpus(documents, tmp_path, **options)
    with pytest.raises(TypeError, match="read_corpus"):
        annotator.write_corpus(SAMPLE_CORPUS, tmp_path)
    assert not list(tmp_path.iterdir())


def test_two_files_of_one_name_stay_apart_when_changed_written_and_scored(folder, tmp_path):
    (folder / "more" / "b.tml").rename(folder / "more" / "a.tml")
    changed = [annotator.with_links(d, [annotator.Link("ei4", "BEFORE", "ei5")]) for d in read_corpus(folder)]
    annotator.write_corpus(changed, tmp_path / "out")
    assert names(read_corpus(tmp_path / "out")) == ["a.tml", "more/a.tml"]
    assert annotator.score(tmp_path / "out", reversed(changed))["awareness"]["f1"] == 1
    assert annotator.links_frame(changed).groupby("folder").size().to_dict() == {"": 2, "more": 1}


def test_another_tools_names_are_mapped_and_what_is_left_out_is_told(tmp_path):
    spans = [
        {"id": "a", "type": "Action", "start": 6, "end": 10},
        {"id": "b", "type": "Person", "start": 0, "end": 5},
    ]
    (tmp_path / "a.jsonl").write_text(
        2 * (json.dumps({"id": "a", "text": "Crews left.", "spans": spans}) + "\n")
    )
    with pytest.warns(UserWarning, match=r"(?s)Not carried over.*Person \(2\).*give a map"):
        documents = list(read_corpus(tmp_path, map={"action": "EVENT"}))
    assert len(set(names(documents))) == 2 and "Person (1)" in str(documents[0].warnings[0])
    assert [mention.text for mention in documents[0].mentions.values()] == ["left"]
    with pytest.raises(InputError, match="“Verb” is not EVENT"):
        read_corpus(tmp_path, map={"Action": "Verb"})


def test_a_workspace_gives_each_persons_edits_and_refuses_to_choose_between_them(
    tmp_path, database, monkeypatch
):
    team = Team(Workspace(tmp_path, database))
    # A workspace on SQLite is read from its own file, whatever database the environment names.
    monkeypatch.setenv("TLINKER_DATABASE", database or "not a URL")
    shared, own = (
        team.give(story(), name="news/shared.tml"),
        team.give(story("ei4 BEFORE ei5"), ["Ana"], "own.tml"),
    )
    team.annotate("Ana", own, "ei1 INCLUDES ei2")
    team.annotate("Ana", shared, "ei1 BEFORE ei2")
    team.annotate("Ben", shared, "ei1 AFTER ei2")

    (bens,) = read_corpus(tmp_path, person="Ben")
    (link,) = bens.links.values()
    assert (bens.folder, bens.name, link.relation, link.origin) == (
        "news",
        "shared.tml",
        "AFTER",
        Origin.PERSON,
    )
    with pytest.raises(TlinkerError, match="Ana and Ben each have a version"):
        list(read_corpus(tmp_path))
    with pytest.warns(UserWarning, match="has not been adjudicated"):
        (only,) = read_corpus(tmp_path, skip_errors=True)
    assert claims(only.links) == ["ei1 INCLUDES ei2", "ei4 BEFORE ei5"]
    with pytest.raises(TlinkerError, match="Zoe"):
        list(read_corpus(tmp_path, person="Zoe"))
    with pytest.raises(InputError, match="are for files"):
        read_corpus(tmp_path, map={"Action": "EVENT"})
    with pytest.raises(InputError, match="not a workspace"):
        read_corpus(SAMPLE_CORPUS, person="Ana")
    team.workspace.close()
