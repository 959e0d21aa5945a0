import json

import pytest

from annotator.editing.edits import Action
from annotator.errors import AccessError, OutputError
from annotator.formats.output.choice import OutputFormat
from annotator.formats.output.splits import Split, read_shares
from annotator.formats.scheme_bundles import read_bundle
from annotator.formats.schemes import preset
from annotator.team.publishing import agreement_tables, aliases
from annotator.workflows.corpus.release import STATEMENT, ReleaseOptions
from tests.support.corpus import indexed, strike
from tests.support.documents import store, story


def release(lead, *formats, **options):
    made, steps = lead.release(ReleaseOptions(formats or [OutputFormat.TIMEML], **options))
    list(steps)
    return made.files(aliases(lead), agreement_tables(lead))


def test_each_document_counts_once_and_one_with_two_versions_waits(team):
    store(team.workspace, strike(), "alone.tml")
    team.give(strike(), name="not begun.tml")
    waiting = team.give(story(), name="waiting.tml")
    team.annotate("Ana", waiting, "ei1 BEFORE ei2")
    team.annotate("Ben", waiting, "ei1 AFTER ei2", "ei1 AFTER ei3")
    corpus = indexed(team["Lea"])
    counted, left_out = corpus.counted()
    total, people = corpus.statistics(counted)
    assert left_out == ["waiting.tml"] and (total.size("documents"), total.size("links")) == (2, 8)
    assert {name: own.to_json()["relations"] for name, own in people.items()} == {
        "Ana": {"BEFORE": 1},
        "Ben": {"AFTER": 2},
    }
    corpus = indexed(team["Ana"])
    total, people = corpus.statistics(corpus.counted()[0])
    assert (total.size("links"), list(people)) == (5, ["Ana"])


def test_the_pairs_of_a_scheme_are_counted_as_answered_implied_or_open(team):
    team["Lea"].change_scheme(preset("dense"))
    store(team.workspace, story("ei1 BEFORE ei2", "ei2 BEFORE t0"))
    corpus = indexed(team["Lea"])
    assert corpus.statistics(corpus)[0].to_json()["pairs"] == {"answered": 2, "implied": 1, "open": 6}


def test_a_release_holds_the_formats_the_scheme_and_figures_of_just_its_documents(team):
    lead = team["Lea"]
    lead.save_guidelines("Link *said* to the date.", "")
    team.annotate("Lea", store(team.workspace, strike(), "done.tml"))
    store(team.workspace, story("ei1 BEFORE ei2", "ei2 BEFORE ei1"), "[draft](x).tml")
    files = release(lead, OutputFormat.TIMEML, OutputFormat.JSONL)
    assert (
        files["timeml/done.tml"] == lead.export(1).timeml()
        and len(files["jsonl/documents.jsonl"].splitlines()) == 2
    )
    scheme = [(name, content) for name, content in files.items() if name.startswith("scheme/")]
    assert read_bundle(scheme).guidelines == "Link *said* to the date."
    statement = files[STATEMENT].decode()
    assert (
        r"With conflicts (1 document): \[draft\](x).tml." in statement
        and "no agreement has been measured" in statement
    )
    files = release(lead, finished_only=True)
    assert json.loads(files["statistics.json"])["relations"] == {"BEFORE": 2, "AFTER": 1, "IS_INCLUDED": 1}
    assert "Left out, because they are not finished (1 document)" in files[STATEMENT].decode()
    folders = {
        name.split("/")[1]
        for name in release(lead, split=Split(read_shares("50/50"), 0))
        if "timeml/" in name
    }
    assert folders == {"train", "test"}


def test_the_statement_says_what_became_of_each_models_proposals(team):
    number = store(team.workspace, story())
    for claim in (
        "ei1 BEFORE ei2",
        "ei2 BEFORE ei3",
        "ei3 AFTER ei4",
        "ei4 NO_RELATION ei5",
        "ei1 BEFORE t0",
    ):
        team.do("Lea", number, claim, proposed="BEFORE", model="ours")
    team.do("Lea", number, Action.UNDO)
    team.do("Lea", number, "ei3 INCLUDES ei2")
    assert "| ours | 4 | 25.0 | 1 | 2 | 1 | 0 | 0 |" in release(team["Lea"])[STATEMENT].decode()


def test_a_teams_release_gives_agreement_and_names_nobody(team):
    team.adjudicate_weather()
    waiting = team.give(story(), name="waiting.tml")
    for name in ("Ana", "Ben"):
        team.do(name, waiting, "ei1 BEFORE ei2")
    files = release(team["Lea"])
    statement = files[STATEMENT].decode()
    assert "### Annotator 1 and Annotator 2, on the 1 document that both finished" in statement
    assert (
        "have not been adjudicated (1 document): waiting.tml" in statement
        and "timeml/waiting.tml" not in files
    )
    assert "Ana" not in statement and "Ben" not in statement
    with pytest.raises(AccessError):
        release(team["Jo"])


def test_a_release_of_nothing_is_refused_with_the_reason(team):
    store(team.workspace, story())
    with pytest.raises(OutputError, match="not finished: 1"):
        release(team["Lea"], finished_only=True)
