"""What the presets `timeml` and `timeline` ask and settle, with NarrativeTime's annotations giving the answers.

Give `tuning` to run on the documents on which the rules of `timeline` were chosen. Give `MODEL [validation]` to
compare a tuned model with `linear`, on the documents of `benchmarks.drafts`.
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations

import networkx as nx

from annotator.algebra.algebras import ALLEN
from annotator.correction.review import Review
from annotator.formats.names import story_name
from annotator.formats.schemes import preset
from annotator.proposals.prediction import predict
from annotator.proposals.registry import load_estimator
from annotator.proposals.repeats import find_repeats
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.timeml.document import Document
from annotator.timeml.labels import CANNOT_TELL, MEANINGS, VAGUE
from annotator.timeml.links import Link, Pair
from annotator.timeml.markables import Kind
from annotator.workspace.records import Settings
from benchmarks.drafts import linear_without, unseen_stories
from benchmarks.splits import development, validation
from benchmarks.support import afresh, data_folder, documents_in
from tests.support.documents import do

SCHEMES = ("timeml", "timeline")
KEYS = 200


@dataclass(frozen=True)
class Story:
    """A story is a document of `tbaq-cleaned`, with one NarrativeTime annotator's label for each ordered pair."""

    analysis: Analysis
    answers: dict[Pair, str]


def aligned(dense: Document, document: Document) -> Story:
    """NarrativeTime's files have lost their dates, values and some spaces, so its links move to the original."""
    words = (
        [(mention.kind, *mention.text.lower().split()[:1]) for mention in version.mentions.values()]
        for version in (dense, document)
    )
    theirs, ours = list(dense.mentions), list(document.mentions)
    ids = {
        theirs[block.a + step]: ours[block.b + step]
        for block in SequenceMatcher(None, *words, autojunk=False).get_matching_blocks()
        for step in range(block.size)
    }
    answers = {
        (ids[link.source], ids[link.target]): link.relation
        for link in dense.links.values()
        if link.source in ids and link.target in ids and link.relation != VAGUE
    }
    return Story(Analysis(document), answers)


def annotate(story: Story, model: Estimator, scheme: str) -> Counter[str]:
    """Answer the first question until none is left, and count what was asked and what is then known.

    The values of times do not count: NarrativeTime reads the document's date as a whole day, and they contradict that.
    """
    document, settings = story.analysis.document, Settings(base=preset(scheme), dates=False)
    prediction, draft = predict(model, story.analysis, settings.scheme), afresh(document)
    review, counts = Review(draft, settings, prediction), Counter[str]()
    date = document.creation_time.id if document.creation_time else None
    counts.update(
        {"first": len(review.proposals), "first to the date": sum(date in pair for pair in review.proposals)}
    )
    while review.questions:
        link = review.questions[0].link
        answer = story.answers.get((link.source, link.target), CANNOT_TELL)
        counts.update(_about_question(document, link, answer))
        do(draft, f"{link.source} {answer} {link.target}")
        review = Review(draft, settings, prediction, review)
    counts.update(_about_result(story, review))
    return counts


def _about_question(document: Document, link: Link, answer: str) -> dict[str, float]:
    to_date = bool(document.creation_time and document.creation_time.id in link.pair)
    sentences = {document.sentence_at(document.mentions[end].start) for end in link.pair}
    right, told = MEANINGS[link.relation] == MEANINGS[answer], answer != CANNOT_TELL
    return {
        "questions": 1,
        "to the date": to_date,
        "across": not to_date and len(sentences) > 1,
        "told": told,
        "right": right,
        "confidence": told * (link.confidence or 0),
    }


def _about_result(story: Story, review: Review) -> dict[str, int]:
    document, closure = review.document, review.graph.closure
    events = {mention.id for mention in document.mentions.values() if mention.kind is Kind.EVENT}
    claims = [*review.graph.claims.values(), *review.graph.facts]
    parts = nx.connected_components(nx.Graph((claim.source, claim.target) for claim in claims))
    pairs = list(combinations(document.mentions, 2))
    return {
        "events": len(events),
        "connected": max((len(part & events) for part in parts), default=0),
        "placeable": len(events & {end for pair in story.answers for end in pair}),
        "pairs": len(pairs),
        "settled": sum(bool(ALLEN.simple(closure.relation(*pair))) for pair in pairs),
        "definite": sum(pair in story.answers for pair in pairs),
    }


def report(stories: Sequence[Story], model: Estimator) -> None:
    repeats = Counter(
        story.answers.get((earlier[0].id, node.id), CANNOT_TELL)
        for story in stories
        for node, earlier in find_repeats(story.analysis).items()
    )
    print(
        f"{repeats.total()} repeated mentions: {repeats['SIMULTANEOUS']} simultaneous with the nearest earlier one, "
        f"{repeats[CANNOT_TELL]} without an answer"
    )
    for scheme in SCHEMES:
        total = sum((annotate(story, model, scheme) for story in stories), Counter[str]())
        asked, told = total["questions"], total["told"]
        print(
            f"{scheme}: {asked:,} questions on {total['events']:,} events\n"
            f"  {total['first']:,} proposals before any answer, {total['first to the date']} of them to the date\n"
            f"  to the date {total['to the date'] / asked:.0%}; across sentences {total['across'] / asked:.0%}; "
            f"answered with “cannot tell” {1 - told / asked:.0%}\n"
            f"  proposals right {total['right'] / asked:.0%}; of those with an answer {total['right'] / told:.0%}, "
            f"at a mean confidence of {total['confidence'] / told:.0%}\n"
            f"  events connected {total['connected'] / total['events']:.1%}; "
            f"the annotator has an answer about {total['placeable'] / total['events']:.1%}\n"
            f"  settled {total['settled'] / total['pairs']:.1%} of {total['pairs']:,} pairs, "
            f"{total['settled'] / asked:.1f} for each question; "
            f"the annotator has an answer for {total['definite'] / total['pairs']:.0%}"
        )


def compare(name: str, options: Sequence[str]) -> None:
    stories = [
        Story(
            analysis, {(link.source, link.target): link.relation for link in links if link.relation != VAGUE}
        )
        for analysis, timelines in unseen_stories(name, options)
        for links in timelines
    ]
    print(f"{len(stories)} annotated documents, with {name}")
    report(stories, load_estimator(name))
    print("With `linear`")
    report(stories, linear_without(validation() | development()))


def main() -> None:
    if sys.argv[1:] not in ([], ["tuning"]):
        compare(sys.argv[1], sys.argv[2:])
        return
    corpora, links = data_folder() / "timeml", data_folder() / "links"
    originals = {story_name(document.name): document for document in documents_in(corpora / "tbaq-cleaned")}
    tests, more = (
        documents_in(corpora / "narrativetime" / "a2"),
        documents_in(corpora / "narrativetime-more.tar.gz"),
    )
    held_out = {
        name
        for split in ("tbaq-dev.txt", "timebank-dense-test.txt")
        for name in (links / split).read_text().split()
    }
    tuning = [dense for dense in more if story_name(dense.name) not in held_out]
    stories = [
        aligned(dense, originals[story_name(dense.name)])
        for dense in (tuning if "tuning" in sys.argv else tests)
    ]
    unseen = {story_name(dense.name) for dense in (*tests, *more)}
    print(
        f"{len(stories)} annotated documents; `linear` is trained on {len(originals.keys() - unseen)} others"
    )
    report(stories, linear_without(unseen))


if __name__ == "__main__":
    main()
