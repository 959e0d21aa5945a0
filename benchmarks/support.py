"""What the benchmarks share. Run one from the top of a checkout: `python -m benchmarks.NAME`."""

import os
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from annotator.editing.changes import set_aside
from annotator.editing.draft import Draft
from annotator.editing.edits import Action, Edit
from annotator.errors import InputError
from annotator.formats.sources import find_files, read_all
from annotator.nlp.install import VARIABLE, locate_pipeline
from annotator.timeml.document import Document

ROOT = Path(__file__).resolve().parent.parent
# No benchmark may reach the database in which someone keeps their work.
os.environ.pop("TLINKER_DATABASE", None)


def data_folder() -> Path:
    folder = Path(os.environ.get("TLINKER_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        raise SystemExit(f"There are no corpora at {folder}. Set TLINKER_DATA.")
    return folder


def otc_folders() -> list[Path]:
    return [data_folder() / "timeml" / name for name in ("timebank-1.1", "aquaint-1.0")]


def documents_in(*folders: Path) -> list[Document]:
    return [each[1] for each in read_all(find_files(folders)) if not isinstance(each, InputError)]


def afresh(document: Document) -> Draft:
    draft = Draft(document)
    draft.apply(Edit("afresh", Action.SET_ASIDE, set_aside(draft)))
    return draft


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def spread(milliseconds: Sequence[float]) -> str:
    slow = statistics.quantiles(milliseconds, n=20)[-1]
    return f"median {statistics.median(milliseconds):.0f} ms, 95th percentile {slow:.0f} ms"


def own_cache(folder: str) -> dict[str, str]:
    """Return the variables that give a server an empty cache in this folder, with spaCy's pipeline at hand."""
    pipeline = locate_pipeline()
    return {"XDG_CACHE_HOME": f"{folder}/cache"} | (
        {VARIABLE: str(pipeline)} if isinstance(pipeline, Path) else {}
    )
