"""The comment by which an exported file says that its annotator had finished it."""

from annotator.formats.timeml.scanner import scan
from annotator.formats.timeml.splicing import Splicer
from annotator.timeml.markup import COMMENT, Element, Markup

_MARK = "tlinker-finished"
FINISHED_COMMENT = f"<!-- {_MARK} -->"


def is_marked_finished(markup: Markup) -> bool:
    return bool(_marks(markup))


def with_finished_mark(content: bytes, name: str, *, finished: bool) -> bytes:
    """Add the comment to a file that lacks it, or take it out of one that is no longer finished."""
    markup = scan(content, name)
    splicer = Splicer(markup)
    for mark in _marks(markup):
        splicer.remove(mark)
    splicer.append([FINISHED_COMMENT] if finished else [])
    return splicer.result()


def _marks(markup: Markup) -> list[Element]:
    return [comment for comment in markup.named(COMMENT) if comment.attributes["text"].strip() == _MARK]
