"""Proposals to begin with while a model reads a document: those of the last visit, or those for one part of the text.

The model's full run replaces them, so nothing depends on their being there.
"""

import gzip
import hashlib
import zlib
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path

from pydantic import TypeAdapter

from annotator.errors import TlinkerError
from annotator.files import write_atomically
from annotator.formats.names import story_name
from annotator.learning.shipped import find_model
from annotator.nlp.phrases import Phrase, Phrases
from annotator.proposals.decoding import Ranked
from annotator.proposals.listing import PairList
from annotator.proposals.placing_plan import Need
from annotator.proposals.prediction import Prediction
from annotator.timeml.document import Document
from annotator.timeml.retagging import with_markables
from annotator.timeml.scheme import Scheme

LONG_MENTIONS = 500
"""A model is soon done with a document that has fewer mentions than this."""
_PART_MENTIONS, _LEAD_IN = 100, 15
_KEPT_FILES, _MOST_OPINIONS = 200, 10_000


@dataclass(frozen=True)
class EarlyProposals:
    """This is the part of a prediction that needs neither the model nor the parse."""

    model: str
    ranked: Sequence[Ranked]
    listed: PairList | None
    plan: Sequence[Need] | None
    phrases: dict[str, Phrase]

    @classmethod
    def of(cls, prediction: Prediction, phrases: Phrases) -> "EarlyProposals":
        listed = prediction.listed and replace(prediction.listed, remark="")
        return cls(prediction.model, prediction.ranked, listed, prediction.plan, dict(phrases))

    @cached_property
    def prediction(self) -> Prediction:
        return Prediction(self.model, self.ranked, listed=self.listed, plan=self.plan)


def part_around(document: Document, mention: str | None) -> Document:
    """Return the document with only its date and the spans from shortly before a mention, or from the start."""
    mentions = [own for own in document.mentions.values() if own is not document.creation_time]
    first = max(0, document.positions.get(mention or "", 0) - _LEAD_IN)
    part = mentions[first : first + _PART_MENTIONS]
    date = document.creation_time and document.creation_time.id
    kept = {
        key: span
        for key, span in document.markables.items()
        if key == date or part[0].start <= span.start <= part[-1].start
    }
    return with_markables(document, kept)


class ProposalStore:
    """A store keeps the latest prediction for each draft in a folder, which may be deleted at any time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, draft: Hashable, document: Document, model: str, scheme: Scheme) -> EarlyProposals | None:
        """Return None unless the stored proposals are whole, and were made from the same text, model and scheme."""
        with (
            suppress(OSError, EOFError, ValueError, zlib.error, TlinkerError),
            gzip.open(self._path(draft)) as file,
        ):
            if file.readline() == _heading(document, model, scheme):
                return _codec().validate_json(file.read())
        return None

    def write(
        self, draft: Hashable, document: Document, model: str, scheme: Scheme, proposals: EarlyProposals
    ) -> None:
        """Store the proposals if the disk allows it, and drop those of the drafts that were read longest ago."""
        if len(proposals.ranked) + sum(map(len, proposals.plan or ())) > _MOST_OPINIONS:
            return
        with suppress(OSError, ValueError, TlinkerError):
            content = _heading(document, model, scheme) + _codec().dump_json(proposals, warnings=False)
            write_atomically(self._path(draft), gzip.compress(content, 1), durable=False)
            for path in sorted(self._folder.iterdir(), key=lambda path: path.stat().st_mtime)[:-_KEPT_FILES]:
                path.unlink()

    def _path(self, draft: Hashable) -> Path:
        return self._folder / f"{hashlib.sha256(ascii(draft).encode()).hexdigest()[:16]}.gz"


@cache
def _codec() -> TypeAdapter[EarlyProposals]:
    return TypeAdapter(EarlyProposals)


def _heading(document: Document, model: str, scheme: Scheme) -> bytes:
    """This line differs if anything differs that a prediction rests on."""
    folder = find_model(model)
    reading = scheme.definition, scheme.dates, scheme.during_as_inclusion, scheme.algebra.name
    pairs = scheme.pairs.table.get(story_name(document.name))
    basis = version("tlinker"), str(folder.path), folder.written_at(), reading, pairs, document.model_shape
    return f"{hashlib.sha256(ascii(basis).encode() + document.content).hexdigest()}\n".encode()
