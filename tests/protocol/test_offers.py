"""The model's answer to a question that completes the timeline."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

from annotator.correction.background import ModelRun
from annotator.correction.drafts import load_draft
from annotator.correction.review import Review
from annotator.editing.draft import Draft
from annotator.formats.schemes import preset
from annotator.proposals.offers import offer_answer
from annotator.proposals.prediction import predict
from annotator.relations.estimates import Estimate
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Origin, pair_of
from annotator.timeml.pairs import Chooser
from annotator.timeml.scheme import LINKS_ONLY
from annotator.workspace.records import ADJUDICATION, Settings
from tests.support.documents import parse, story
from tests.support.protocol import Tab


@dataclass
class Same:
    """It says the same of any two mentions. When it orders a whole timeline, it says `distant` if it has that."""

    said: dict = field(default_factory=lambda: {"BEFORE": 0.7, "INCLUDES": 0.25, "AFTER": 0.05})
    distant: dict | None = None
    chosen: tuple = ()
    name: str = "same"

    def for_scheme(self, scheme):
        return Same(self.distant) if self.distant and scheme.pairs.chooser is Chooser.TIMELINE else self

    def estimate(self, analysis, asked=(), *, choose=True):
        pairs = {pair_of(*pair) for pair in (*asked, *(self.chosen if choose else ()))} if self.said else ()
        return [Estimate(*pair, self.said, "a cue", pair in self.chosen) for pair in pairs]


def predicted(model, document, scheme=LINKS_ONLY):
    return predict(model, SimpleNamespace(document=document), scheme)


def use(access, model):
    """Make `model` the workspace's, for whoever may have proposals."""
    editor = access.as_lead()
    editor.workspace.change_settings(model="linear")
    without = editor.predictor.get

    def get(key, document, name, scheme, **options):
        if not name:
            return without(key, document, name, scheme, **options)
        return ModelRun(predicted(model, document, scheme))

    editor.predictor.get = get


def offered(model, *links, scheme=LINKS_ONLY):
    document = parse(story(*links))
    proposal = offer_answer(
        TemporalGraph(document, scheme), ("ei1", "ei3"), predicted(model, document, scheme)
    )
    return proposal and (scheme.name_of(proposal.link.relation), round(proposal.link.confidence, 2))


def question_in(tab):
    (question,) = tab.look(mode="complete")["questions"]
    assert question["kind"] == "probe"
    return question


def test_the_question_comes_with_an_answer_that_is_recorded_as_the_models(tab, workspace):
    use(tab.access, Same())
    question = question_in(tab)
    assert (question["confidence"], question["model"]) == (70, "same") and question["reason"]
    source, relation, target = (question[name] for name in ("source", "relation", "target"))
    shown = {"proposed": relation, "model": "same", "confidence": 70}
    assert tab.codes(tab.answer(f"{source} {relation} {target}", **shown)) == [None]
    (link,) = load_draft(workspace, tab.number).links_on((source, target)).values()
    assert (link.origin, link.model, link.confidence) == (Origin.ACCEPTED, "same", 0.7)


def test_the_answer_follows_the_convention_of_whole_timelines_under_any_scheme(tab):
    use(tab.access, Same(distant={"SIMULTANEOUS": 0.6, "BEFORE": 0.4}))
    question = question_in(tab)
    assert (question["relation"], question["chances"]["SIMULTANEOUS"]) == ("SIMULTANEOUS", 60)


def test_a_pair_that_has_a_proposal_is_offered_that_proposal():
    document = parse(story())
    pairs = tuple(pair_of(a, b) for a in document.mentions for b in document.mentions if a < b)
    prediction = predicted(Same({"BEFORE": 0.8}, {"AFTER": 0.9}, pairs), document)
    review = Review(Draft(document), Settings(), prediction)
    assert review.offer is review.proposals[review.offer.link.pair]


def test_the_answer_fits_the_links():
    assert offered(Same()) == ("BEFORE", 0.7)
    assert offered(Same(), "ei1 INCLUDES ei2", "ei3 INCLUDES ei2") == ("INCLUDES", 0.25)


def test_nothing_is_offered_if_the_model_finds_all_that_fits_improbable():
    assert offered(Same({"BEFORE": 0.95, "INCLUDES": 0.05}), "ei1 INCLUDES ei2", "ei3 INCLUDES ei2") is None
    assert offered(Same({"VAGUE": 0.95, "BEFORE": 0.05})) is None


def test_the_answer_is_one_of_the_schemes_labels_and_never_identity():
    assert offered(Same({"IDENTITY": 0.8})) == ("SIMULTANEOUS", 0.8)
    assert offered(Same(), scheme=preset("thyme")) == ("BEFORE", 0.7)


def test_in_a_coarser_algebra_the_coarser_relation_is_offered(tab):
    use(tab.access, Same({"INCLUDES": 0.5, "BEGUN_BY": 0.3, "BEFORE": 0.2}))
    tab.send(settings={"algebra": "tempeval"})
    question = question_in(tab)
    assert (question["phrase"], question["confidence"]) == ("overlaps", 80)


@pytest.mark.parametrize("model", [None, Same({})], ids=["no model", "no opinion"])
def test_without_an_opinion_the_question_is_asked_alone(tab, model):
    if model:
        use(tab.access, model)
    assert "relation" not in question_in(tab)


def test_someone_who_works_unaided_is_shown_nothing_of_the_model(team):
    aided, unaided = team.give(story()), team.give(story("ei1 BEFORE ei2"), name="b.tml", proposals=False)
    use(team["Lea"], Same())
    assert "relation" in question_in(Tab(team["Ana"], aided))
    question = question_in(Tab(team["Ana"], unaided))
    assert "relation" not in question and not question["chances"]


def test_an_adjudicator_is_offered_no_answer(team):
    number = team.give(story())
    for name in ("Ana", "Ben"):
        team.annotate(name, number, "ei1 BEFORE ei2")
    use(team["Lea"], Same())
    assert "relation" not in question_in(Tab(team["Jo"], number, ADJUDICATION))
