import re
from dataclasses import replace

import pytest

import annotator
from annotator.algebra.points import is_consistent
from annotator.proposals.decoding import decode, rank
from annotator.proposals.doubts import find_doubts
from annotator.proposals.registry import load_estimator
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimate
from annotator.resources import SAMPLE_CORPUS
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import LINKS_ONLY, Scheme
from annotator.workflows.annotating import propose_links

FERRY = SAMPLE_CORPUS / "timebank" / "ferry-strike.tml"
LINKED = SAMPLE_CORPUS / "timebank" / "dairy-takeover.tml"


def guess(source, target, **probabilities):
    return Estimate(source, target, probabilities, "a guess", chosen=True)


def decoded(links, *estimates):
    graph = TemporalGraph(
        annotator.read(FERRY), LINKS_ONLY, {str(at): Link(*link) for at, link in enumerate(links)}
    )
    return [
        (proposal.link.source, proposal.link.relation, proposal.link.target)
        for proposal in decode(graph, rank(estimates), "test").proposals
    ]


@pytest.mark.slow
def test_proposals_agree_with_the_values_of_the_times(run, tmp_path):
    stories = [annotator.read(path) for path in sorted(SAMPLE_CORPUS.glob("*/*.tml"))]
    drafts = [annotator.tag(story.text[slice(*story.body)], date="2024-03-05") for story in stories]

    def conflicts(draft, links):
        accepted = {str(at): replace(link, origin=Origin.ACCEPTED) for at, link in enumerate(links)}
        return TemporalGraph(draft, Scheme(dates=True), accepted).conflicts

    at_risk = [draft for draft in drafts if conflicts(draft, annotator.propose(draft, dates=False))]
    assert at_risk
    for draft in at_risk:
        assert conflicts(draft, annotator.propose(draft)) == []
        annotator.write(draft, tmp_path / "draft.tml")
        assert run("annotate", tmp_path / "draft.tml", "--out", tmp_path / "out").code == 0
        written = annotator.read(tmp_path / "out" / "draft.tml").links.values()
        assert written
        assert conflicts(draft, written) == []


def test_the_least_confident_proposal_gives_way():
    assert decoded(
        [],
        guess("ei3", "ei1", BEFORE=0.6, AFTER=0.4),
        guess("ei1", "ei2", BEFORE=0.9, AFTER=0.1),
        guess("ei2", "ei3", BEFORE=0.8, AFTER=0.2),
    ) == [("ei1", "BEFORE", "ei2"), ("ei2", "BEFORE", "ei3"), ("ei3", "AFTER", "ei1")]


def test_answered_and_implied_pairs_get_no_proposal():
    links = [("ei1", "BEFORE", "ei2"), ("ei2", "BEFORE", "ei3"), ("ei4", "NO_RELATION", "ei1")]
    assert decoded(links, *(guess("ei1", other, AFTER=1.0) for other in ("ei2", "ei3", "ei4"))) == []


@pytest.mark.parametrize(
    ("origin", "relation", "flagged"),
    [(Origin.FILE, "AFTER", 1), (Origin.PERSON, "AFTER", 0), (Origin.FILE, "IBEFORE", 0)],
)
def test_only_a_files_link_far_from_the_models_view_is_doubted(origin, relation, flagged):
    graph = TemporalGraph(annotator.read(FERRY), LINKS_ONLY, {"a": Link("ei1", relation, "ei2", origin)})
    assert len(find_doubts(graph, rank([guess("ei2", "ei1", AFTER=0.95, BEFORE=0.05)]))) == flagged


@pytest.mark.parametrize("model", ["linear", "markers", "markers-ensemble"])
def test_annotate_keeps_the_file_and_adds_consistent_proposals(run, tmp_path, model):
    assert run("annotate", FERRY, LINKED, "--out", tmp_path, "--model", model).code == 0
    for source in (FERRY, LINKED):
        lines = (tmp_path / source.name).read_text().splitlines()
        assert [line for line in lines if "tlinker:proposed" not in line] == source.read_text().splitlines()
        graph = TemporalGraph(annotator.read(tmp_path / source.name), LINKS_ONLY)
        assert is_consistent(map(graph.constraint, graph.links.values()))
        assert all(len(keys) == 1 for keys in graph.by_pair.values())
    proposed = annotator.read(tmp_path / FERRY.name).links.values()
    assert len(proposed) > 8
    assert all(
        link.origin is Origin.PROPOSED and link.model == model and 0 < link.confidence <= 1
        for link in proposed
    )


@pytest.mark.parametrize("model", ["linear", "markers"])
def test_an_explicit_marker_is_read(model):
    document = annotator.read(FERRY)
    proposals = propose_links(TemporalGraph(document, LINKS_ONLY), load_estimator(model))
    named = {
        tuple(sorted(document.mentions[end].text for end in proposal.link.pair)): proposal
        for proposal in proposals
    }
    proposal = named["negotiated", "offered"]
    assert (proposal.link.relation, "before" in proposal.reason) == ("BEFORE", True)


def test_given_pairs_are_labelled_in_place_and_nothing_is_added(run, tmp_path):
    gold = annotator.read(LINKED)
    (tmp_path / "blank.tml").write_text(re.sub(r'(<TLINK[^>]*relType=")\w+', r"\1NONE", LINKED.read_text()))
    assert run("annotate", tmp_path / "blank.tml", "--given-pairs", "--out", tmp_path / "out").code == 0
    labelled = list(annotator.read(tmp_path / "out" / "blank.tml").links.values())
    assert [(link.id, link.source, link.target) for link in labelled] == [
        (link.id, link.source, link.target) for link in gold.links.values()
    ]
    assert "NONE" not in {link.relation for link in labelled}
    assert (
        sum(a.relation == b.relation for a, b in zip(labelled, gold.links.values(), strict=True))
        > len(labelled) / 2
    )


def test_annotate_overwrites_no_input_and_goes_on_past_a_bad_file(run, tmp_path):
    (tmp_path / "good.tml").write_bytes(FERRY.read_bytes())
    (tmp_path / "bad.tml").write_bytes(FERRY.read_bytes()[:900])
    in_place = run("annotate", tmp_path, "--out", tmp_path)
    assert (in_place.code, (tmp_path / "good.tml").read_bytes()) == (2, FERRY.read_bytes())
    assert "is an input" in in_place.err
    assert run("annotate", tmp_path / "bad.tml", tmp_path / "good.tml", "--out", tmp_path / "out").code == 2
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good.tml"]


def test_every_dialect_and_quirk_can_be_proposed_for(data):
    quirky = [
        "timebank-1.1/PRI19980121.2000.2591*",
        "timebank-1.1/ABC19980304.1830.1636*",
        "narrativetime/a1/ea980120.1830.0456*",
    ]
    paths = [*(next((data / "timeml").glob(name)) for name in quirky), *(data / "dialects").glob("*.tml")]
    for document in map(annotator.read, paths):
        analysis = Analysis(document)
        assert analysis.nodes.keys() == document.mentions.keys()
        for model in ("linear", "markers"):
            assert all(
                document.is_sound(proposal.link)
                for proposal in propose_links(
                    TemporalGraph(document, LINKS_ONLY), load_estimator(model), analysis
                )
            )


@pytest.mark.slow
def test_a_model_trained_by_the_command_can_be_used_from_its_folder(run, tmp_path):
    (tmp_path / "held-out.txt").write_text("dairy-takeover\n")
    trained = run("train", SAMPLE_CORPUS, "--hold-out", tmp_path / "held-out.txt", "--out", tmp_path / "mine")
    assert "in 13 documents" in trained.out
    assert {link.model for link in annotator.propose(annotator.read(FERRY), model=tmp_path / "mine")} == {
        "mine"
    }
