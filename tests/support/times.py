"""Sentences with their times in brackets, and each time's value after a bar."""

import re
from datetime import date

from annotator.nlp.parsing import parse_text
from annotator.tagging.times import find_times
from annotator.text.sentences import split_sentences
from annotator.timeml.anchoring import Anchoring

WEDNESDAY = date(2024, 3, 13)
_TIME = re.compile(r"\[(.*?)\|(.*?)\]", re.DOTALL)


def find(text, day=WEDNESDAY, anchoring=Anchoring.TEXT):
    return find_times(text, parse_text(text, split_sentences(text)), day, anchoring)


def plain(marked):
    return _TIME.sub(r"\1", marked)


def mark(text, day=WEDNESDAY, anchoring=Anchoring.TEXT):
    for each in reversed(find(text, day, anchoring)):
        shown = (each.attributes.get(name) for name in ("value", "mod", "quant", "freq"))
        text = f"{text[: each.start]}[{text[each.start : each.end]}|{' '.join(filter(None, shown))}]{text[each.end :]}"
    return text
