"""Where a study's items come from, and finding the study that a user means."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.errors import StudyError
from annotator.files import as_unicode
from annotator.study.design import DEFAULT_SOURCE, Design, default_items, whole_table
from annotator.study.drawing import draw_items
from annotator.workspace.store import Workspace
from annotator.workspace.studies import Studies, Study

if TYPE_CHECKING:
    from annotator.markers.mining import Summary

DEFAULT_NAME = "study"
PAPERS_MODEL = "markers-ensemble"


def from_defaults() -> Design:
    return Design(default_items(), DEFAULT_SOURCE)


def from_table(content: bytes, path: str) -> Design:
    return Design(whole_table(content, path), as_unicode(Path(path).name))


def from_held_out_pairs(mined: Path, model: str, seed: int) -> Design:
    """From the tenth of the documents that training `model` on these pairs left out."""
    from annotator.learning.shipped import find_model
    from annotator.markers.mining import read_mined
    from annotator.markers.splits import split_by_document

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
    """From anything that `markers mine` reads or writes."""
    from annotator.markers.mining import examples_in

    examples = examples_in(paths, jobs=jobs, report=report)
    names = ", ".join(as_unicode(path.resolve().name) for path in paths[:3]) + (
        " and others" if paths[3:] else ""
    )
    return Design(draw_items(examples, seed), f"{names}, drawn with seed {seed}")


def find_study(workspace: Workspace, name: str | None) -> Study:
    """The one with this name or, without a name, the only one."""
    studies = Studies(workspace.database).all()
    matching = [each for each in studies if name is None or each.name == " ".join(name.split())]
    if len(matching) == 1:
        return matching[0]
    if not studies:
        raise StudyError(f"{workspace.place}: there is no study here. Make one with `tlinker study create`.")
    names = ", ".join(f"“{each.name}”" for each in studies)
    missing = "" if name is None else f"There is no study called “{name}”. "
    raise StudyError(f"{missing}Say which study with --name. This workspace has {names}.")
