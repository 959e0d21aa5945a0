"""Where a document's story and its sentences lie, from its tags where it has them and by rule where not."""

from itertools import pairwise

from annotator.text.sentences import Span, split_plain_text, split_sentences, trim
from annotator.timeml.markup import COMMENT, Markup

FROM_PLAIN_TEXT = "tlinker-plain-text"
"""The comment in a document whose line breaks are its author's, rather than a corpus's."""
_BLOCKS = frozenset(
    "TEXT S P TURN LP LEADPARA BODY HEADLINE HL TITLE HEAD DCT DOCID DOCNO DOCTYPE DD DATE DATE_TIME AN SO CO "
    "IN GV DATELINE BYLINE HEADER SLUG TRAILER EXTRAINFO CATEGORY ANNOTATION NOTE FILEID FIRST SECOND".split()
)


def body_span(markup: Markup) -> Span:
    """The story, without the wire service's header and trailer where the file sets them apart."""
    parts = [element for name in ("TEXT", "LP", "LEADPARA") for element in markup.named(name)]
    if not parts:
        return 0, len(markup.text)
    return min(part.start for part in parts), max(part.end for part in parts)


def is_from_plain_text(markup: Markup) -> bool:
    return any(comment.attributes["text"].strip() == FROM_PLAIN_TEXT for comment in markup.named(COMMENT))


def sentence_spans(markup: Markup) -> list[Span]:
    """Spans that cover all the visible text. None ends inside an event or a time."""
    text = markup.text
    cuts = {0, len(text)}
    # Inside a sentence, HEAD is a noun phrase's head and no headline.
    blocks = (element for element in markup.elements if element.name in _BLOCKS and not element.inside("S"))
    cuts.update(at for block in blocks for at in (block.start, block.end))
    tagged = {(sentence.start, sentence.end) for sentence in markup.named("S")}
    split = split_plain_text if is_from_plain_text(markup) else split_sentences
    for start, end in pairwise(sorted(cuts)):
        if (start, end) not in tagged:
            cuts.update(start + at for at, _ in split(text[start:end]))
    for mention in (*markup.named("EVENT"), *markup.named("TIMEX3")):
        cuts.difference_update(range(mention.start + 1, mention.end))
    spans = (trim(text, start, end) for start, end in pairwise(sorted(cuts)))
    return [(start, end) for start, end in spans if start < end]
