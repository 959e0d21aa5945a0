import pytest

from annotator.corpus.hits import hit_on
from annotator.corpus.queries import End, Query
from annotator.editing.edits import Action
from annotator.errors import InputError
from annotator.nlp.inflection import forms_of
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workflows.corpus.reading import hits_in
from annotator.workspace.backups import back_up, opened_backup
from annotator.workspace.corpus_index import CorpusIndex
from annotator.workspace.records import ADJUDICATION
from tests.support.corpus import find, in_words, indexed, strike
from tests.support.documents import parse, store, story

SEARCHES = [
    ({"relation": "before"}, ["ei1 BEFORE t0", "ei1 BEFORE ei4", "ei3 BEFORE ei2"]),
    ({"relation": "BEFORE", "as_written": True}, ["ei1 BEFORE t0", "ei1 BEFORE ei4"]),
    ({"relation": "AFTER", "target": End("SAID")}, ["t0 AFTER ei1", "ei4 AFTER ei1"]),
    ({"relation": "AFTER", "source": End("said")}, []),
    ({"source": End("talks")}, ["ei3 BEFORE ei2", "ei3 IS_INCLUDED t1"]),
    ({"source": End("talk")}, []),
    ({"source": End(lemma="say"), "target": End(lemma="say")}, ["ei1 BEFORE ei4"]),
    ({"source": End(lemma="leave")}, ["ei2 AFTER ei3"]),
    ({"target": End(kind="date")}, ["ei1 BEFORE t0"]),
    ({"target": End(kind="time")}, ["ei1 BEFORE t0", "ei3 IS_INCLUDED t1"]),
    ({"source": End(attributes=("class=reporting", "tense = PRESENT"))}, ["ei4 AFTER ei1"]),
    ({"signal": "After"}, ["ei2 AFTER ei3"]),
    ({"relation": "EVIDENTIAL"}, ["ei1 EVIDENTIAL ei2"]),
    ({"origin": "person"}, []),
    ({"spans": True, "source": End('"last week\'s"')}, ["t1"]),
    ({"spans": True, "source": End('"week\'s last"')}, []),
    ({"spans": True, "source": End(kind="signal")}, ["s1"]),
    ({"spans": True, "source": End("%_\0")}, []),
    ({"signal": "after", "text": '"didn\'t  sail" STORY.tml'}, ["ei2 AFTER ei3"]),
    ({"signal": "after", "text": '"sail didn\'t"'}, []),
]


def test_a_workspace_and_a_file_give_the_same_hits(team):
    store(team.workspace, strike())
    document = parse(strike())
    graph = TemporalGraph(document, LINKS_ONLY)
    for fields, expected in SEARCHES:
        query = Query(**fields)
        in_file = (
            hits_in(graph, query.matcher(forms_of)) if query.allows_text("story.tml", document.text) else ()
        )
        assert find(team["Lea"], **fields) == list(map(in_words, in_file)) == expected, fields


def test_an_attribute_without_a_value_is_refused():
    with pytest.raises(InputError, match="class=REPORTING"):
        Query(source=End(attributes=("class",))).matcher(forms_of)


def test_the_forms_of_a_lemma_are_not_those_of_its_neighbours():
    assert {"went", "goes", "going", "gone"} <= forms_of("go") and "tries" in forms_of("try")
    assert "hoped" in forms_of("hope") - forms_of("hop") and "bed" not in forms_of("be")


def test_a_hit_shows_its_two_sentences_and_marks_what_lies_between_as_left_out():
    document = parse(strike())
    key = next(key for key, link in document.links.items() if link.target == "ei4")
    pieces = hit_on(document, document.links, LINKS_ONLY, f"link:{key}").pieces()
    assert "".join(f"[{words}]" if role else words for words, role in pieces) == (
        "The union [said] that crews left after last week’s talks. … Owners [say] nothing."
    )


def test_the_index_follows_edits_the_scheme_and_removal(team):
    number, lead = store(team.workspace, story("ei1 DURING ei2", "ei1 SIMULTANEOUS ei2")), team["Lea"]
    assert lead.corpus().refresh()[0] == 1 and find(lead, in_conflict=True) == []
    team.workspace.change_settings(algebra="bruce")
    assert lead.corpus().refresh()[0] == 0
    team.do("Lea", number, "ei4 BEFORE ei5")
    assert find(lead, origin="person") == ["ei4 BEFORE ei5"]
    team.editor.change_scheme(during_as_inclusion=True)
    assert len(find(lead, in_conflict=True)) == 2 and find(lead, spans=True, in_conflict=True) == [
        "ei1",
        "ei2",
    ]
    team.editor.set_removed([number], True)
    assert find(lead) == []


def test_pages_of_hits_join_up_across_documents(team):
    for name in "cab":
        store(team.workspace, strike(), name)
    results = indexed(team["Lea"]).search(Query())
    everything = results.found()
    assert (results.total, results.documents) == (12, 3)
    assert [hit.version.name[0] for hit in everything] == [*"aaaabbbbcccc"]
    assert [hit for start in (0, 5, 10) for hit in results.found(slice(start, start + 5))] == everything


def test_nobody_finds_work_that_they_may_not_open(team):
    store(team.workspace, story("ei4 BEFORE ei5"), "nobody's")
    shared = team.give(story(), ["Lea", "Ana", "Ben"])
    team.annotate("Ana", shared, "ei1 BEFORE ei2")
    team.annotate("Ben", shared, "ei1 AFTER ei2")
    assert find(team["Ana"]) == ["Ana: ei1 BEFORE ei2"] and find(team["Jo"]) == []
    assert find(team["Lea"]) == ["ei4 BEFORE ei5"]
    team.annotate("Lea", shared)
    theirs = ["Ana: ei1 BEFORE ei2", "Ben: ei1 AFTER ei2"]
    assert find(team["Jo"]) == theirs and find(team["Lea"]) == ["ei4 BEFORE ei5", *theirs]
    team.merged(shared)
    team.decide(shared, Action.PREFER, person=team["Ben"].id)
    assert find(team["Jo"]) == [*theirs, "Adjudication: ei1 AFTER ei2"]
    assert find(team["Ben"]) == ["Ben: ei1 AFTER ei2"]
    for name in ("Lea", "Ana", "Jo"):
        for version in team[name].corpus().versions:
            assert team[name].permit(*version.log).writable == version.writable
    assert team["Jo"].corpus().by(ADJUDICATION).versions[0].writable


def test_a_backup_leaves_the_index_out(team, tmp_path):
    store(team.workspace, strike())
    reading = indexed(team["Lea"]).reading
    back_up(team.workspace, tmp_path / "backup.zip")
    with opened_backup(tmp_path / "backup.zip") as database:
        assert list(CorpusIndex(database, reading).outdated()) == [(1, "")]


def test_the_list_of_documents_takes_phrases_and_any_apostrophe(team):
    number = store(team.workspace, strike())
    store(team.workspace, story(), "other.tml")
    for search in ("didn't", "“Week’s talks”", '"crews left" union', '"owners'):
        assert team["Lea"].everything(search).numbers() == [number]
    assert team["Lea"].everything('"left crews"').numbers() == []
