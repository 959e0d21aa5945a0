"""The answer that a model offers to a question that it did not choose, while the timeline is being completed."""

from annotator.proposals.decoding import LEAST_FALLBACK, Proposal, decode
from annotator.proposals.placing_plan import Purpose, ways_from
from annotator.proposals.prediction import Prediction
from annotator.relations.estimates import USUAL
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.links import Pair


def offer_answer(graph: TemporalGraph, pair: Pair, prediction: Prediction) -> Proposal | None:
    """Return the likeliest relation that fits the links and the dates, unless the model finds it improbable."""
    document, opinions = graph.document, prediction.about([pair]).values()
    mentions = [document.mentions[end] for end in pair]
    sentences = {
        document.sentence_at(mention.start) for mention in mentions if mention is not document.creation_time
    }
    purpose = Purpose.ACROSS if len(sentences) > 1 else Purpose.SENTENCE
    ways = ways_from(pair[0], opinions, purpose, graph.scheme, any_pair=prediction.any_pair)
    for proposal in decode(graph, [way.ranked for way in ways], prediction.model, force=True).proposals:
        if (proposal.link.confidence or 0) >= LEAST_FALLBACK:
            return Proposal(proposal.link, proposal.reason or USUAL, proposal.ranked)
    return None
