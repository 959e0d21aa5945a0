"""Training the `linear` model from annotated files."""

from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from annotator.errors import InputError, TlinkerError
from annotator.learning.folders import Manifest, ModelFolder
from annotator.markers.lexicon import CREDITS, Lexicon
from annotator.proposals.catalogue import DEFAULT_MODEL, find_model
from annotator.relations import linear
from annotator.relations.analysis import Analysis
from annotator.relations.features import FEATURES_VERSION
from annotator.relations.training import labelled_pairs, train_linear
from annotator.timeml.document import Document
from annotator.workflows.credits import describe_sources


def story_name(name: str) -> str:
    """A file's name without what differs between the editions of a corpus."""
    stem = PurePosixPath(name).name
    for ending in (".xml", ".tml", "_orig"):
        stem = stem.removesuffix(ending)
    return stem


def read_story_names(path: Path) -> set[str]:
    try:
        return {story_name(name) for name in path.read_text(encoding="utf-8-sig").split()}
    except (OSError, UnicodeError) as error:
        raise InputError(str(path), f"this list of documents cannot be read ({error}).") from error


def choose_lexicon(folder: Path | None) -> Lexicon:
    """The lexicon built from a folder of source lists, or else the one that ships with the default model."""
    return Lexicon.build(folder) if folder else Lexicon.load(find_model(DEFAULT_MODEL))


def train_linear_model(
    documents: Iterable[Document], sources: Sequence[str], lexicon: Lexicon, folder: Path, command: str
) -> Manifest:
    analyses = [Analysis(document) for document in documents]
    links = sum(len(dict(labelled_pairs(analysis))) for analysis in analyses)
    if not links:
        raise TlinkerError("These documents have no asserted TLINKs to learn from.")
    estimator = train_linear(analyses, lexicon)
    manifest = Manifest(
        kind=linear.KIND,
        features_version=FEATURES_VERSION,
        description=f"Logistic regression trained on {links:,} links in {len(analyses):,} documents.",
        training_data=[*describe_sources(sources), *CREDITS],
        command=command,
        seed=0,
        settings=estimator.save(ModelFolder(folder)),
    )
    ModelFolder(folder).write_manifest(manifest)
    return manifest
