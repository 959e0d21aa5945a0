from types import SimpleNamespace

import pytest

import annotator
from annotator import ModelError, Origin
from annotator.correction import background
from annotator.learning.installed import installed_models
from annotator.learning.shipped import named_models
from annotator.proposals.own_models import as_estimator
from annotator.proposals.prediction import predict
from annotator.relations.analysis import Analysis
from annotator.timeml.scheme import LINKS_ONLY
from tests.support import toy_model
from tests.support.documents import parse, story
from tests.support.lab_model import installed_lab  # noqa: F401
from tests.support.rounds import links, report, write_corpus


def model(answer, **attributes):
    """A model that gives `answer(a, b)` for the ids of each pair."""
    return SimpleNamespace(predict=lambda _, pairs: (answer(a.id, b.id) for a, b in pairs), **attributes)


def said(proposals):
    return {(link.source, link.relation, link.target): link.confidence for link in proposals}


def test_contradictory_answers_are_decoded_by_their_confidence():
    answers = {
        ("ei1", "ei2"): {"before": 0.9},
        ("ei2", "ei3"): {"BEFORE": 0.8, "VAGUE": 0.2},
        ("ei1", "ei3"): {"AFTER": 0.7, "BEFORE": 0.3},
        ("ei3", "ei4"): {"NONE": 0.6, "BEFORE": 0.4},
        ("ei4", "ei5"): {"BEFORE": 0.99},
    }
    proposals = annotator.propose(
        parse(story("ei5 BEFORE ei4")), model=model(lambda *pair: answers.get(pair, {}), name="mine")
    )
    assert said(proposals) == {
        ("ei1", "BEFORE", "ei2"): 0.9,
        ("ei2", "BEFORE", "ei3"): 0.8,
        ("ei1", "BEFORE", "ei3"): 0.3,
    }
    assert {(link.model, link.origin) for link in proposals} == {("mine", Origin.PROPOSED)}


@pytest.mark.parametrize(("own", "label"), [("matres", "EQUAL"), (None, "BEGINS")])
def test_a_model_answers_a_schemes_pairs_in_its_labels_or_in_timemls(own, label):
    answering = model(lambda a, _: {label: 0.6, "VAGUE": 0.4} if a == "ei1" else {}, scheme=own)
    proposals = annotator.propose(parse(story()), model=answering, scheme="matres")
    assert [(link.relation, link.confidence) for link in proposals] == [
        ("EQUAL", 0.6),
        *[("VAGUE", None)] * 3,
    ]


def test_a_model_can_place_the_events_of_a_timeline():
    document = parse(story())
    proposals = annotator.propose(document, model=model(lambda *_: {"BEFORE": 0.9}), scheme="timeline")
    placed = annotator.graph(annotator.with_links(document, proposals), proposed=True)
    assert placed.relation("ei1", "ei5") == placed.relation("ei1", "DCT") == "BEFORE"


def test_each_pair_is_put_once_and_in_the_promised_direction():
    asked = []
    estimator = as_estimator(model(lambda *pair: asked.append(pair) or {"BEFORE": 1}))
    analysis = Analysis(parse(story()))
    assert not estimator.estimate(analysis, [("ei1", "gone")], choose=False)
    (estimate,) = estimator.estimate(analysis, [("ei5", "ei1"), ("ei1", "ei5")], choose=False)
    assert (estimate.source, estimate.chosen) == ("ei1", False)
    assert estimator.estimate(analysis) == estimator.estimate(analysis)
    assert ("ei1", "t0") in asked and len(asked) == len(set(asked)) and all(a < b for a, b in asked)


def test_a_failure_on_a_later_question_stops_a_script_but_not_the_screen(monkeypatch, caplog):
    far, document = [("ei1", "ei5")], parse(story())
    estimator = as_estimator(model(lambda *pair: 1 / 0 if pair in far else {"BEFORE": 1}))
    with pytest.raises(ModelError, match="ZeroDivisionError"):
        predict(estimator, Analysis(document), LINKS_ONLY).about(far)
    monkeypatch.setattr(background, "load_estimator", lambda _: estimator)
    prediction = background.estimate(document, "mine", LINKS_ONLY).prediction
    assert prediction.about(far) == prediction.at_any_distance.about(far) == {}
    assert prediction.ranked and "ZeroDivisionError" in caplog.text


def test_a_model_that_is_written_against_the_internal_protocol_is_taken_too():
    assert len(annotator.propose(parse(story()), model=toy_model.TextOrder("toy", 0.8))) == 4


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (model(lambda *_: "BEFORE"), "answered 'BEFORE' for ei1 and t0 in story.tml. It must map labels"),
        (model(lambda *_: {"EQUAL": 1}), 'EQUAL is no label of timeml.*scheme = "matres"'),
        (model(lambda *_: {"INCLUDES": 1}, scheme="matres"), "INCLUDES is no label of matres"),
        (model(lambda *_: {"BEFORE": 90}), "from 0 to 1"),
        (model(lambda *_: {"BEFORE": float("nan")}), "from 0 to 1"),
        (model(lambda *_: {"BEFORE": 0.9, "AFTER": 0.9}), "add up to 1"),
        (model(lambda *_: 1 / 0, name="mine"), "mine failed on story.tml .ZeroDivisionError"),
        (model(dict, scheme="matress"), "scheme of the model .* cannot be loaded"),
        (SimpleNamespace(predict=lambda *_: [{}]), "and answered 1. It must answer each"),
        (object(), "no method predict"),
        (SimpleNamespace, "Give an instance"),
    ],
)
def test_a_faulty_model_is_refused_with_the_cause(faulty, message):
    with pytest.raises(ModelError, match=message):
        annotator.propose(parse(story()), model=faulty)


@pytest.mark.usefixtures("installed_lab")
class TestRegisteredByEntryPoint:
    @pytest.mark.parametrize("name", ["lab-class", "lab-object", "lab-function"])
    def test_it_is_chosen_by_name_and_its_proposals_carry_that(self, name):
        (link,) = annotator.propose(report(1), model=name)
        assert (link.relation, link.model) == ("INCLUDES", name)

    def test_it_cannot_replace_a_shipped_model_and_a_broken_one_says_why(self):
        assert named_models().count("linear") == 1 and len(annotator.propose(report(1), model="linear")) > 1
        with pytest.raises(
            ModelError, match=r"lab-broken cannot be loaded from no_such_module:Model \(Module"
        ):
            annotator.propose(report(1), model="lab-broken")

    def test_a_misspelled_name_lists_it_among_the_choices(self):
        with pytest.raises(ModelError, match="lab-class, lab-function, lab-object or a folder"):
            annotator.propose(report(1), model="lab-clas")

    def test_annotate_tags_plain_text_and_links_it_with_the_model(self, run, tmp_path):
        (tmp_path / "a.txt").write_text("The ship docked and the crew rested.")
        result = run("annotate", tmp_path / "a.txt", "--out", tmp_path / "out", "--model", "lab-class")
        assert "1 link proposed by lab-class" in result.out

    @pytest.mark.slow
    def test_a_round_starts_from_it_and_says_so_when_its_package_is_gone(self, run, tmp_path):
        corpus = write_corpus(tmp_path / "corpus", range(8), links("ei1 BEGINS ei2"))
        result = run("retrain", corpus, "--workspace", tmp_path / "work", "--start", "lab-class")
        assert "starting from lab-class" in result.out
        made = tmp_path / "work" / "rounds" / "round-1"
        assert "round-1" in {link.model for link in annotator.propose(report(99), model=made)}
        del installed_models()["lab-class"]
        with pytest.raises(ModelError, match="No installed package registers the model lab-class"):
            annotator.propose(report(99), model=made.rename(made.with_name("moved")))
