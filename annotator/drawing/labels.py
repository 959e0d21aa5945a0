"""Which mentions a picture has room for, and the words that it gives them."""

import textwrap
from collections.abc import Collection
from functools import lru_cache

from annotator.chronology.reports import raised
from annotator.correction.review import Review
from annotator.nlp.phrases import Phrase, phrase_of
from annotator.text.direction import isolated
from annotator.timeml.links import Pair
from annotator.timeml.wording import mention_name


def mention_label(review: Review, mention: str, letters: int, lines: int = 1) -> str:
    """Give as much of a mention's phrase as fits, and the number of its sentence."""
    document = review.document
    if document.mentions[mention] is document.creation_time:
        return "\n".join(textwrap.wrap("document date", letters, max_lines=lines, placeholder="…"))
    name, number = mention_name(document, mention), raised(str(document.sentence_numbers[mention]))
    return f"{_fitted(name, review.phrases.get(mention, Phrase()), letters, lines)} {number}"


@lru_cache(maxsize=2048)
def _fitted(name: str, phrase: Phrase, letters: int, lines: int) -> str:
    before, after = phrase
    whole_after = after
    # The outermost word of the longer side goes first.
    while (before or after) and len(textwrap.wrap(before + name + after, letters)) > lines:
        if len(before.split()) > len(after.split()):
            before = before.partition(" ")[2]
        else:
            after = after.rpartition(" ")[0]
    wrapped = textwrap.wrap(before + name + after, letters, max_lines=lines, placeholder="…")
    return "\n".join(map(isolated, wrapped)) + "…" * (bool(after) and after != whole_after)


def searched_words(review: Review, mention: str) -> str:
    """Return the words by which a search finds a mention."""
    document = review.document
    is_date = document.creation_time is not None and document.creation_time.id == mention
    return f"{'the document date ' * is_date}{phrase_of(document, review.phrases, mention)}"


def nearest_mentions(
    review: Review, mentions: Collection[str], focus: Pair | None, most: int | None
) -> list[str]:
    """Up to `most` of them, the nearest in the text to the pair in question, in text order."""
    positions, date = review.document.positions, review.document.creation_time
    ends = [end for end in focus or () if not date or end != date.id]
    centre = max(map(positions.__getitem__, ends), default=0)
    always = {*(focus or ()), date.id if date else ""}
    nearest = sorted(
        mentions, key=lambda mention: (mention not in always, abs(positions[mention] - centre), mention)
    )
    return sorted(nearest[:most], key=positions.__getitem__)
