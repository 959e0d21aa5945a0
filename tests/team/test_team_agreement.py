from types import SimpleNamespace

import pytest

from annotator.editing.edits import Action
from annotator.errors import AccessError
from annotator.formats.schemes import preset
from annotator.proposals.decoding import rank
from annotator.proposals.prediction import predict
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.team import agreement_tables as tables
from annotator.team.agreement import agreement_between, shared_documents
from annotator.team.influence import influence_of_proposals
from annotator.timeml.labels import inverse
from tests.support.documents import parse, story


def report(team, reader="Jo"):
    return agreement_between(team[reader], *map(team.people.named, ("Ana", "Ben")))


def disagree(team, people=("Ana", "Ben"), name="story.tml"):
    number = team.give(story(tail=f"<!-- {name} -->"), people, name)
    team.annotate("Ana", number, "ei1 BEFORE ei2", "ei3 AFTER ei4")
    team.annotate("Ben", number, "ei1 AFTER ei2", "ei4 AFTER ei3")
    return number


def test_an_annotator_is_shown_nothing_even_once_it_is_cached(team):
    disagree(team)
    assert report(team)["documents"] == 1
    for asking in (shared_documents, influence_of_proposals, lambda _: report(team, "Ana")):
        with pytest.raises(AccessError):
            asking(team["Ana"])


def test_only_finished_work_on_present_documents_counts(team):
    number = disagree(team)
    assert report(team)["labels"]["observed"] == 0
    team.do("Ben", number, Action.REOPEN)
    assert (report(team)["documents"], shared_documents(team["Jo"])) == (0, {})
    team.annotate("Ben", number, "ei1 BEFORE ei2")
    assert report(team)["labels"]["observed"] == 0.5
    team.editor.set_removed([number], True)
    assert report(team)["documents"] == 0


@pytest.mark.parametrize("reader", ["Lea", "Jo"])
def test_someone_still_annotating_a_document_is_shown_nothing_of_it(team, reader):
    number = disagree(team, ("Ana", "Ben", reader))
    assert report(team, "Jo" if reader == "Lea" else "Lea")["documents"] == 1
    assert (report(team, reader)["by_document"], shared_documents(team[reader])) == ([], {})
    assert sum(influence_of_proposals(team[reader])["left_out"].values()) == 0
    team.annotate(reader, number)
    assert len(shared_documents(team[reader])) == 3


def test_the_command_compares_people_by_name_or_every_two(team, run):
    place = "--workspace", team.workspace.folder
    assert "finished by two people" in run("agreement", *place).err
    disagree(team)
    named = run("agreement", "ben", "Ana", *place, "--json").json()
    assert (named["people"], named["documents"], named["labels"]["kappa"]) == (["Ben", "Ana"], 1, -1)
    assert [
        comparison["people"] for comparison in run("agreement", *place, "--json").json()["comparisons"]
    ] == [["Ana", "Ben"]]
    for other, problem in (("Zed", "nobody called"), ("Ana", "named twice"), ("Jo", "both Ana and Jo")):
        result = run("agreement", "Ana", other, *place)
        assert (result.code, problem in result.err) == (2, True)


def test_a_spreadsheet_gets_names_as_text_and_a_negative_kappa_as_a_number(team):
    disagree(team, name="=sum.tml")
    assert tables.documents_table(report(team)).as_csv().endswith(b"'=sum.tml,2,2,0,0.0,-1.0\r\n")


def test_work_with_proposals_is_set_against_work_without(team, run, monkeypatch):
    clock, do = SimpleNamespace(now=1_700_000_000, time=lambda: clock.now), team.do

    def do_30_seconds_later(*arguments, **fields):
        clock.now += 30
        return do(*arguments, **fields)

    monkeypatch.setattr(team, "do", do_30_seconds_later)
    monkeypatch.setattr("annotator.workspace.store.time", clock)
    (likeliest,) = rank(
        load_estimator("linear").estimate(Analysis(parse(story())), [("ei1", "ei2")], choose=False)
    )
    source, label, target = likeliest.estimate.source, likeliest.options[0].label, likeliest.estimate.target
    aided = team.give(story(), name="aided.tml")
    for name in ("Ana", "Ben"):
        team.do(name, aided, f"{source} {label} {target}", proposed=label, model="linear")
        team.annotate(name, aided)
    unaided = team.give(story(tail="<!-- 2 -->"), name="unaided.tml", proposals=False)
    team.annotate("Ana", unaided, f"{target} {inverse(label)} {source}", "ei3 NO_RELATION ei4")
    team.annotate("Ben", unaided, "ei1 ENDS ei2", "ei3 NO_RELATION ei4")
    team.annotate("Ana", team.give(story(tail="<!-- 3 -->"), ["Ana"], "ignored.tml"), "ei1 BEFORE ei2")
    team.bring("Cy", story("ei1 BEFORE ei2"), "aided.tml")

    found = run("agreement", "--workspace", team.workspace.folder, "--proposals", "--json").json()
    on, off = found["on"], found["off"]
    assert (on["documents"], off["documents"], found["left_out"]) == (1, 1, {"imported": 1, "mismatched": 1})
    # The story has six mentions.
    assert (on["minutes"], off["minutes"]) == pytest.approx((50 / 6, 100 / 6))
    assert (on["answers"], off["answers"]) == pytest.approx((100 / 6, 200 / 6))
    assert (on["observed"], off["observed"], on["as_model"], off["as_model"]) == (1, 0, 1, 0.5)
    assert (found["difference"]["as_model"], found["difference"]["as_model_interval"]) == (0.5, None)
    assert "Too few documents" in run("agreement", "--workspace", team.workspace.folder, "--proposals").out


def test_a_workspace_is_compared_under_its_scheme_as_it_is_now(team, run):
    number = team.give(story())
    team.annotate("Ana", number, "ei1 INCLUDES ei2")
    team.annotate("Ben", number, "ei1 BEFORE ei2")
    assert report(team)["labels"]["observed"] == 0
    team.workspace.update_scheme(lambda _: preset("matres"))
    assert report(team)["labels"]["confusion"] == {"BEFORE": {"BEFORE": 1}}
    command = "agreement", "--workspace", team.workspace.folder
    assert "under matres" in run(*command).out
    assert "has its own scheme" in run(*command, "--scheme", "dense").err


def test_sway_is_measured_in_the_schemes_labels_with_vague_among_them(team, run):
    team.workspace.update_scheme(lambda _: preset("matres"))
    scheme = team.workspace.settings().scheme
    (opinion,) = predict(
        load_estimator("linear"), Analysis(parse(story())), scheme, [("ei1", "ei2")], choose=False
    ).ranked
    claim = f"{opinion.estimate.source} {opinion.options[0].label} {opinion.estimate.target}"
    number = team.give(story(), proposals=False)
    for name in ("Ana", "Ben"):
        team.annotate(name, number, claim, "ei3 CANNOT_TELL ei4")
    command = "agreement", "--workspace", team.workspace.folder, "--proposals"
    off = run(*command, "--json").json()["off"]
    assert (off["compared_pairs"], off["labelled_pairs"], off["as_model"]) == (2, 4, 0.5)
    assert "model_pairs" not in off
    assert "would propose" not in run(*command).out
