"""The documents on which the tuned models' settings are chosen. Run it to list them with the development documents."""

from collections.abc import Collection
from functools import cache

from annotator.formats.names import story_name
from annotator.formats.sources import find_files
from annotator.learning.shipped import find_model
from annotator.timeml.document import Document
from annotator.timeml.links import Link
from annotator.tuning.editions import moved_links
from annotator.workflows.training import read_story_names
from benchmarks.support import data_folder, documents_in

_TIMELINES = ("narrativetime", "narrativetime-more.tar.gz")


def _names(*corpora: str) -> set[str]:
    return {story_name(file.name) for file in find_files(data_folder() / "timeml" / name for name in corpora)}


def development() -> set[str]:
    return read_story_names(data_folder() / "links" / "tbaq-dev.txt")


def validation() -> set[str]:
    """These are 29 of the 205 training documents: a quarter of NarrativeTime's, and an eighth of the others."""
    training = _names("tbaq-cleaned") - development()
    ordered = training & _names(*_TIMELINES)
    return {*sorted(ordered)[::4], *sorted(training - ordered)[4::8]}


def unseen_documents(model: str, names: Collection[str]) -> list[Document]:
    """Return these documents of `tbaq-cleaned`, and stop if the model's manifest says that it learned from any."""
    if seen := set(find_model(model).manifest().settings.get("stories", ())).intersection(names):
        raise SystemExit(f"{model} was trained on {len(seen)} of these documents. Train one with --hold-out.")
    corpus = find_files([data_folder() / "timeml" / "tbaq-cleaned"])
    return [file.read() for file in corpus if story_name(file.name) in names]


def timelines_of(document: Document) -> list[list[Link]]:
    """Return the links that each of NarrativeTime's annotators gave a document, if it is among theirs."""
    name = story_name(document.name)
    return [moved_links(edition, document) for edition in _editions() if story_name(edition.name) == name]


@cache
def _editions() -> list[Document]:
    return documents_in(*(data_folder() / "timeml" / name for name in _TIMELINES))


if __name__ == "__main__":
    print("\n".join(sorted(development() | validation())))
