import pytest

from annotator.proposals.repeats import find_repeats
from annotator.relations.analysis import Analysis
from tests.support.marked import marked


def repeats(text):
    found = find_repeats(Analysis(marked(text)))
    return {node.id: [other.id for other in earlier] for node, earlier in found.items()}


@pytest.mark.parametrize(
    "text",
    [
        "The tank [exploded] at dawn. The [explosion] broke windows.",
        "The mayor [resigned]. Her [resignation] was a surprise.",
        "A miner [died] in the shaft. His [death] was an accident.",
        "The [strike] is in its third week. The [strike] costs millions.",
        "The crew has [rescued] a whale. They [rescued] it with ropes.",
    ],
)
def test_one_word_or_a_verb_and_its_noun_are_a_repeat(text):
    assert repeats(text) == {"ei2": ["ei1"]}


@pytest.mark.parametrize(
    "text",
    [
        "The mayor [said] that it was safe. The mayor [said] that it was cheap.",
        "The bridge [closed] in the storm. The bridge will [close] for repairs.",
        "The bridge [closed] in the storm. The school [closed] in the storm.",
        "The city [sold] the ferry. The city [sold] the dock.",
        "The tank [exploded] at dawn. The tank did not [explode] at night.",
        "The [explosion] broke windows. Another [explosion] broke doors.",
        "The [explosion] broke windows. The [explosions] were heard for miles.",
        "The [flood] in Leeds was small. The [flood] in York was large.",
        "The bridge [closed] in {2019}. The bridge [closed] in {2021}.",
        "The city [made] it easy. The city [made] it cheap.",
        "The [strike] was short, and the [strike] was cheap.",
    ],
)
def test_mentions_that_differ_or_only_report_are_not_repeats(text):
    assert repeats(text) == {}


def test_the_nearest_earlier_mention_comes_first():
    text = "The [strike] began. The [strike] spread. The [strike] ended."
    assert repeats(text) == {"ei2": ["ei1"], "ei3": ["ei2", "ei1"]}
