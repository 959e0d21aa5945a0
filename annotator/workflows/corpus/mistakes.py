"""The likely mistakes of a stored corpus. The model reads its documents in the background, while someone looks."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from annotator.corpus.cases import cases_of
from annotator.corpus.suspicion import Evidence, Source, Suspect, rank_suspects
from annotator.correction.background import MOST_LINKS_CHECKED, run_model
from annotator.correction.drafts import load_draft
from annotator.correction.editor import link_model_for
from annotator.errors import TlinkerError
from annotator.workflows.corpus.reading import graph_of, opinions_on
from annotator.workflows.corpus.stored import StoredCorpus, Version

_BATCH = 30


@dataclass(frozen=True, slots=True)
class Reading:
    """This says how far the model has got."""

    read: int
    total: int
    problems: list[str]
    """The model failed on this many documents, for these reasons."""
    pending: bool


class Doubter:
    """A doubter has the model read a batch each time that it is asked, so the work stops when nobody is looking."""

    def __init__(self) -> None:
        self._failures: dict[tuple[str, int, str], str] = {}

    def go_on(self, corpus: StoredCorpus) -> Reading:
        model = corpus.settings.model
        wanted = [version for version in corpus.versions if model and not version.is_blind]
        unread = corpus.index.unread_by(model) if wanted else {}
        left = [version for version in wanted if version.log in unread]
        failed = {
            version: problem for version in left if (problem := self._failures.get((model, *version.log)))
        }
        waiting, read = [version for version in left if version not in failed], len(wanted) - len(left)
        # Failing on one document after another means that the model or spaCy is missing.
        pending = bool(waiting) and len(failed) < read + _BATCH
        if pending:
            chores = (
                partial(self._try, corpus, version, unread[version.log]) for version in waiting[:_BATCH]
            )
            corpus.editor.predictor.when_idle(chores)
        return Reading(read, len(wanted), list(failed.values()), pending)

    def _try(self, corpus: StoredCorpus, version: Version, edited_at: float | None) -> None:
        settings, key = corpus.settings, (corpus.settings.model, *version.log)
        try:
            draft = load_draft(corpus.workspace, *version.log)
            graph, opinions = graph_of(draft.document, draft.links, corpus.scheme), {}
            model = link_model_for(corpus.workspace, version.number, draft.document, settings)
            if model and 0 < len(graph.claims) <= MOST_LINKS_CHECKED:
                run = run_model(draft.document, model, corpus.scheme)
                if run.problem or not run.prediction:
                    raise TlinkerError(run.problem)
                opinions = opinions_on(graph, cases_of(graph), run.prediction)
            corpus.index.note_opinions(version.log, edited_at, settings.model, opinions)
        except TlinkerError as error:
            self._failures[key] = f"{version.name}: {error}"


def likely_mistakes(corpus: StoredCorpus, sources: Collection[Source]) -> list[Suspect[Version]]:
    """Rank the links with the opinions that the model has given so far. Only these versions are compared."""
    known = dict(corpus.index.evidence(corpus.settings.model))
    evidence = {
        version: Evidence(found.cases, {}) if version.is_blind else found
        for version in corpus.versions
        if (found := known.get(version.log))
    }
    return rank_suspects(evidence, sources)
