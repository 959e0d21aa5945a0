"""A lab's own link model: the public protocol, and the adapter that makes an `Estimator` of such a model."""

from collections.abc import Iterable, Mapping, Sequence
from os import fspath
from typing import Any, Protocol, cast
from weakref import WeakKeyDictionary

from annotator.algebra.relations import ANYTHING
from annotator.errors import InputError, ModelError
from annotator.formats.schemes import load_scheme
from annotator.learning.folders import ModelFolder
from annotator.learning.installed import GROUP, installed_models
from annotator.relations.analysis import Analysis
from annotator.relations.candidates import candidate_pairs
from annotator.relations.estimates import Estimate, Estimator, likeliest
from annotator.timeml.document import Document, Mention
from annotator.timeml.labels import MEANINGS, VAGUE
from annotator.timeml.links import Pair, pair_of
from annotator.timeml.scheme import LINKS_ONLY, Scheme

_MOST_IN_ALL = 1.02
"""Probabilities may add up to slightly more than 1, because people round them."""


class LinkModel(Protocol):
    """A link model is any object that has this `predict` method. It need not inherit from this class.

    tlinker chooses the pairs, and makes the model's answers agree with the document's links and with each other.

    Two attributes are optional. `name` is what its proposals carry, by default the name of its class. `scheme` is
    the scheme whose labels it answers in, such as "matres". By default they are TimeML's relTypes.

    Examples:
        >>> class TextOrder:
        ...     def predict(self, document, pairs):
        ...         return [{"BEFORE": 0.7, "AFTER": 0.3} if a.kind == b.kind == "event" else {} for a, b in pairs]
        >>> story = annotator.tag("The ship docked. The crew rested.", model="linear")
        >>> (link,) = annotator.propose(story, model=TextOrder())
        >>> link.source, link.relation, link.target, link.model, link.confidence
        ('ei1', 'BEFORE', 'ei2', 'TextOrder', 0.7)
    """

    def predict(
        self, document: Document, pairs: Sequence[tuple[Mention, Mention]]
    ) -> Iterable[Mapping[str, float]]:
        """Return the probabilities of the labels for each pair (A, B), in the order of `pairs`.

        A label says how A stands to B. Of two events or two times, A is the earlier in the text. Otherwise A is the
        event, and the document's date is always B. An empty mapping means that the pair should get no link.
        """
        ...


def as_estimator(model: Any, name: str = "") -> Estimator:
    """Adapt a `LinkModel`. An object that already is an `Estimator` is returned as it is.

    Raises:
        ModelError: it is neither, or its scheme cannot be loaded.
    """
    if isinstance(model, type):
        raise ModelError(f"{model.__name__} is a class. Give an instance of it: {model.__name__}().")
    if callable(getattr(model, "predict", None)):
        return _Adapter(model, name or str(getattr(model, "name", "") or type(model).__name__))
    if callable(getattr(model, "estimate", None)):
        return cast(Estimator, model)
    raise ModelError(
        f"{name or type(model).__name__} is no link model, as it has no method predict(document, pairs). "
        "Give a model's name, its folder, or an object like annotator.LinkModel."
    )


def load_installed(folder: ModelFolder) -> Estimator:
    """Load the model that a folder names. Its entry point is the model, or makes it when it is called."""
    name = folder.manifest().settings["name"]
    if name not in installed_models():
        raise ModelError(
            f"No installed package registers the model {name} in the entry-point group {GROUP}. "
            "Install its package and restart tlinker, or choose another model."
        )
    entry = installed_models()[name]
    try:
        found = entry.load()
        model = found() if isinstance(found, type) or not hasattr(found, "predict") else found
    except Exception as error:  # another package's code can raise anything
        raise ModelError(
            f"The model {name} cannot be loaded from {entry.value} ({error!r}). Mend or reinstall its package."
        ) from error
    return as_estimator(model, name)


class _Adapter:
    """The adapter checks what a `LinkModel` says. Such a model may be slow or paid for, so it is asked only once."""

    def __init__(self, model: LinkModel, name: str) -> None:
        self.model, self.name = model, name
        scheme = getattr(model, "scheme", None) or LINKS_ONLY
        try:
            self._scheme = scheme if isinstance(scheme, Scheme) else load_scheme(fspath(scheme))
        except InputError as error:
            raise ModelError(f"The scheme of the model {name} cannot be loaded. {error}") from error
        self._said: WeakKeyDictionary[Analysis, dict[Pair, dict[str, float]]] = WeakKeyDictionary()

    def estimate(
        self, analysis: Analysis, asked: Iterable[Pair] = (), *, choose: bool = True
    ) -> list[Estimate]:
        nodes, said = analysis.nodes, self._said.setdefault(analysis, {})
        candidates = dict.fromkeys(
            pair_of(a.id, b.id) for a, b in (candidate_pairs(analysis) if choose else ())
        )
        known = (pair_of(a, b) for a, b in asked if a != b and a in nodes and b in nodes)
        pairs = [_directed(analysis, pair) for pair in candidates | dict.fromkeys(known)]
        if new := [pair for pair in pairs if pair not in said]:
            said |= zip(new, self._ask(analysis.document, new), strict=True)
        return [
            Estimate(
                *pair,
                said[pair],
                f"the model {self.name} gives this label the highest probability",
                chosen=pair_of(*pair) in candidates and MEANINGS[likeliest(said[pair])] != ANYTHING,
            )
            for pair in pairs
            if said[pair]
        ]

    def _ask(self, document: Document, pairs: Sequence[Pair]) -> list[dict[str, float]]:
        mentions = [(document.mentions[a], document.mentions[b]) for a, b in pairs]
        try:
            answers = list(self.model.predict(document, mentions))
        except Exception as error:  # another package's code can raise anything
            raise ModelError(f"The model {self.name} failed on {document.name} ({error!r}).") from error
        if len(answers) != len(pairs):
            raise ModelError(
                f"The model {self.name} was given {len(pairs):,} pairs of {document.name}, and answered "
                f"{len(answers):,}. It must answer each, with {{}} for no link."
            )
        checked = []
        for (a, b), answer in zip(pairs, answers, strict=True):
            try:
                checked.append(self._probabilities(answer))
            except ValueError as error:
                raise ModelError(
                    f"The model {self.name} answered {answer!r} for {a} and {b} in {document.name}. {error}"
                ) from None
        return checked

    def _probabilities(self, answer: Any) -> dict[str, float]:
        """Return an answer with its labels as they are stored. Raise `ValueError` with advice if it is faulty."""
        try:
            given = [(str(name), float(chance)) for name, chance in answer.items()]
        except (AttributeError, TypeError, ValueError):
            raise ValueError('It must map labels to probabilities, like {"BEFORE": 0.9}.') from None
        chances = [chance for _, chance in given]
        if not all(0 <= chance <= 1 for chance in chances) or sum(chances) > _MOST_IN_ALL:
            raise ValueError("Probabilities must lie from 0 to 1, and add up to 1 at most.")
        probabilities: dict[str, float] = {}
        for name, chance in given:
            label = self._label(name)
            if chance:
                probabilities[label] = probabilities.get(label, 0.0) + chance
        return probabilities

    def _label(self, name: str) -> str:
        scheme = self._scheme
        label = scheme.label_named(name) or (None if scheme.has_own_labels else name.upper())
        if label is None or label not in MEANINGS:
            raise ValueError(
                f"{name} is no label of {scheme.name}, which has {', '.join(c.name for c in scheme.choices)}. "
                'If it answers in another scheme, give it an attribute such as scheme = "matres".'
            )
        return VAGUE if MEANINGS[label] == ANYTHING else label


def _directed(analysis: Analysis, pair: Pair) -> Pair:
    """Give a pair the one direction that `LinkModel.predict` promises."""
    a, b = sorted((analysis.nodes[end] for end in pair), key=lambda n: (not n.is_event, n.is_date, n.rank))
    return a.id, b.id
