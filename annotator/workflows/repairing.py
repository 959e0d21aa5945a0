"""Making files consistent in batch, by touching as few links as can be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from annotator.algebra.algebras import ALLEN
from annotator.algebra.closure import Closure
from annotator.algebra.conflicts import suspects
from annotator.algebra.points import PointGraph
from annotator.algebra.relations import ANYTHING, Relation
from annotator.algebra.removal import SECONDS, fewest_removals
from annotator.errors import InputError, OutputError
from annotator.files import write_atomically
from annotator.formats.standoff.naming import Naming
from annotator.formats.standoff.report import Tally
from annotator.formats.timeml.writer import write_document
from annotator.proposals.prediction import Prediction, predict
from annotator.relations.analysis import Analysis
from annotator.relations.estimates import Estimator
from annotator.timeml.document import Document
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import TIMEML, label_for
from annotator.timeml.links import Link, Origin
from annotator.timeml.scheme import Scheme
from annotator.workflows.batches import copies

# A relation that the other links only allow is written if the model gives it at least this.
_LEAST_BELIEF = 0.6


@dataclass(frozen=True, slots=True)
class Mend:
    """A mend replaces or removes one link."""

    key: str
    old: Link
    new: Link | None
    """This is marked as inferred or as proposed, since nobody has asserted it."""


@dataclass(frozen=True, slots=True)
class Repaired:
    """A document with the mends that make it consistent."""

    document: Document
    mends: list[Mend]
    at_least: int
    """No repair touches fewer asserted links than this."""
    outdated: list[Mend]
    """Links marked as proposed or inferred, which no longer fit and are dropped."""
    scheme: Scheme

    @property
    def is_exact(self) -> bool:
        return len(self.mends) == self.at_least

    def timeml(self) -> bytes:
        changed = {mend.key: mend.new for mend in (*self.mends, *self.outdated)}
        links = {key: new for key, link in self.document.links.items() if (new := changed.get(key, link))}
        return write_document(self.document, links)

    def to_json(self) -> dict[str, Any]:
        def change(mend: Mend) -> dict[str, Any]:
            old = {name: getattr(mend.old, name) for name in ("id", "source", "relation", "target")}
            old["relation"] = self.scheme.name_of(mend.old.relation)
            new = {
                "new_relation": mend.new and self.scheme.name_of(mend.new.relation),
                "new_origin": mend.new and mend.new.origin,
            }
            return {**old, "line": self.document.link_elements[mend.key].line, **new}

        changes = {"changes": list(map(change, self.mends)), "outdated": list(map(change, self.outdated))}
        return {"exact": self.is_exact, "at_least": self.at_least, **changes}


@dataclass(frozen=True, slots=True)
class Method:
    """The method says under which scheme, and with which model, documents are repaired."""

    scheme: Scheme
    estimator: Estimator | None = None
    """It chooses among equally small repairs, and may offer a relation in place of a link's."""
    remove_only: bool = False
    seconds: float = SECONDS


def repair_document(document: Document, method: Method) -> Repaired:
    graph = TemporalGraph(document, method.scheme, limit=1)
    mends, at_least = _mend(graph, method) if graph.conflicts else ([], 0)
    if mends:
        graph = graph.without({mend.key for mend in mends})
    stale = graph.outdated()
    outdated = [Mend(key, document.links[key], None) for key in stale]
    if mends and not method.remove_only:
        mends = list(_relabelled(graph.without(stale), mends))
    return Repaired(document, mends, at_least, outdated, method.scheme)


def _mend(graph: TemporalGraph, method: Method) -> tuple[list[Mend], int]:
    """The links to take out, each with the relation that the model would prefer."""
    keys, claims = list(graph.claims), list(graph.claims.values())
    prediction = (
        predict(method.estimator, Analysis(graph.document), graph.scheme, choose=False)
        if method.estimator
        else Prediction()
    )
    tangled = {at for at in suspects(PointGraph(enumerate([*claims, *graph.facts]))) if at < len(keys)}
    opinions = prediction.about(graph.links[keys[at]].pair for at in sorted(tangled))
    chances = [(prediction.chance(claim) or 0.0) if at in tangled else 1.0 for at, claim in enumerate(claims)]
    removal = fewest_removals(claims, chances, graph.facts, method.seconds)
    mends = []
    for key in (keys[at] for at in sorted(removal.positions)):
        old, new = graph.links[key], None
        if method.estimator and not method.remove_only and (ranked := opinions.get(old.pair)):
            best, estimate = ranked.options[0], ranked.estimate
            if best.probability >= _LEAST_BELIEF and _may_write(method.scheme, best.label):
                guess = Link(
                    estimate.source, best.label, estimate.target, Origin.PROPOSED, method.estimator.name
                )
                new = replace(guess.seen_from(old.source), confidence=best.probability, id=old.id)
        mends.append(Mend(key, old, new))
    return mends, removal.at_least


def _relabelled(rest: TemporalGraph, mends: Sequence[Mend]) -> Iterator[Mend]:
    """A link gets the relation that the others imply, or else the model's if that fits, or else it is removed."""
    proposed = (link for link in rest.links.values() if link.origin is Origin.PROPOSED)
    growing = Closure([*rest.trusted, *map(rest.constraint, filter(rest.document.is_sound, proposed))])
    # What only dates imply would seem baseless to a reader that leaves dates out.
    by_links = Closure(rest.claims.values())
    for mend in mends:
        if label := _implied(rest.scheme, by_links.relation(mend.old.source, mend.old.target)):
            yield replace(
                mend, new=Link(mend.old.source, label, mend.old.target, Origin.INFERRED, id=mend.old.id)
            )
        else:
            yield mend if mend.new and growing.add(rest.constraint(mend.new)) else replace(mend, new=None)


def _implied(scheme: Scheme, relation: Relation) -> str | None:
    if scheme.has_own_labels:
        label = scheme.implied(relation)
    else:
        label = label_for(relation) if ALLEN.simple(relation) else None
    return label if label and _may_write(scheme, label) else None


def _may_write(scheme: Scheme, label: str) -> bool:
    """A repair writes only the scheme's labels, and never one that claims nothing."""
    if scheme.has_own_labels:
        return label in scheme.by_label and scheme.meanings[label] != ANYTHING
    return label in TIMEML


def repair_files(
    paths: Sequence[Path], folder: Path, method: Method, conversions: Tally | None = None
) -> Iterator[tuple[str, Repaired] | InputError | OutputError]:
    """Write a consistent copy of each file under `folder`. One that needs nothing is copied byte for byte."""
    for found in copies(paths, folder, method.scheme, conversions or Tally(Naming(method.scheme))):
        if isinstance(found, InputError | OutputError):
            yield found
            continue
        source, document, target = found
        repaired = repair_document(document, method)
        try:
            write_atomically(target, repaired.timeml())
        except OutputError as error:
            yield error
        else:
            yield source.path, repaired
