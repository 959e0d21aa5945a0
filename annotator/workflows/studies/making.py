"""Where a study's items come from, and finding the study that a user means."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.errors import StudyError
from annotator.files import as_unicode
from annotator.markers.items import Item, with_one_gap
from annotator.markers.pairs import GAP, MARKERS, Example
from annotator.markers.splits import split_by_document, without_repeats
from annotator.study.design import DEFAULT_SOURCE, PER_MARKER, Design, default_items, whole_table
from annotator.workspace.store import Workspace
from annotator.workspace.studies import Studies, Study

if TYPE_CHECKING:
    from annotator.markers.mining import Summary

DEFAULT_NAME = "study"
PAPERS_MODEL = "markers-ensemble"
_WORDS = range(7, 41)
# "Ever ____" and "two days ____" leave one or two markers to choose from, whatever the clauses say.
_GIVEAWAY = re.compile(
    r"\b(ever|shortly|soon|long|immediately|right|well|way|up|that['’]s"
    rf"|(second|minute|hour|day|week|month|year|decade)s?) {GAP}",
    re.IGNORECASE,
)
_WHOLE_SENTENCE = re.compile(r"[\"“]?[A-Z_].*[.?!][\"”]?")
_DEBRIS = re.compile(r"[<>{}\[\]|=*\ufffd]|https?:")


def from_defaults() -> Design:
    return Design(default_items(), DEFAULT_SOURCE)


def from_table(content: bytes, path: str) -> Design:
    return Design(whole_table(content, path), as_unicode(Path(path).name))


def from_held_out_pairs(mined: Path, model: str, seed: int) -> Design:
    """Draw items from the tenth of the documents that training `model` on these pairs left out."""
    from annotator.learning.shipped import find_model
    from annotator.markers.mining import read_mined

    folder = find_model(model)
    manifest = folder.manifest()
    held_out = split_by_document(read_mined(mined)[0], manifest.seed).temporal().test
    if len(held_out) != manifest.scores.get("held_out_pairs"):
        raise StudyError(
            f"{mined}: {folder.path.name} was not trained on these pairs, so none of them is known to be held out. "
            "Name the model that was, or draw from them as text."
        )
    return Design(
        draw_items(held_out, seed), f"pairs held out from {folder.path.name}, drawn with seed {seed}"
    )


def from_text(
    paths: Sequence[Path], seed: int, *, jobs: int = -1, report: Callable[["Summary"], None] = lambda _: None
) -> Design:
    """Draw items from anything that `markers mine` reads or writes."""
    from annotator.markers.mining import examples_in

    examples = examples_in(paths, jobs=jobs, report=report)
    names = ", ".join(as_unicode(path.resolve().name) for path in paths[:3])
    others = " and others" if paths[3:] else ""
    return Design(draw_items(examples, seed), f"{names}{others}, drawn with seed {seed}")


def find_study(workspace: Workspace, name: str | None) -> Study:
    """The one with this name or, without a name, the only one."""
    studies = Studies(workspace.database).all()
    matching = [study for study in studies if name is None or study.name == " ".join(name.split())]
    if len(matching) == 1:
        return matching[0]
    if not studies:
        raise StudyError(f"{workspace.place}: there is no study here. Make one with `tlinker study create`.")
    names = ", ".join(f"“{study.name}”" for study in studies)
    missing = "" if name is None else f"There is no study called “{name}”. "
    raise StudyError(f"{missing}Say which study with --name. This workspace has {names}.")


def draw_items(examples: Iterable[Example], seed: int) -> tuple[Item, ...]:
    """Draw five temporal uses of each marker, each from a sentence of its own, in sentences fit to show."""
    usable = sorted(filter(_is_fit, without_repeats(examples)), key=lambda example: example.text)
    random.Random(seed).shuffle(usable)
    drawn: dict[str, list[Example]] = {marker: [] for marker in MARKERS}
    sentences = set()
    for example in usable:
        # A sentence with two markers gives two pairs, and each shows the other's answer.
        sentence = example.text.replace(GAP, example.marker).lower()
        if len(drawn[example.marker]) < PER_MARKER and sentence not in sentences:
            drawn[example.marker].append(example)
            sentences.add(sentence)
    if short := [f"{marker} ({len(own)})" for marker, own in drawn.items() if len(own) < PER_MARKER]:
        raise StudyError(
            f"A study needs {PER_MARKER} suitable sentences for each marker, and there are too few for "
            f"{', '.join(short)}. Give more text."
        )
    chosen = [example for own in drawn.values() for example in own]
    return tuple(
        Item(str(at), with_one_gap(example.text), example.marker, at) for at, example in enumerate(chosen, 1)
    )


def _is_fit(example: Example) -> bool:
    text = example.text
    return bool(
        example.temporal
        and len(text.split()) in _WORDS
        and text.count("_") == len(GAP)
        and _WHOLE_SENTENCE.fullmatch(text)
        and text.count('"') % 2 == 0
        and not _GIVEAWAY.search(text)
        and not _DEBRIS.search(text)
    )
