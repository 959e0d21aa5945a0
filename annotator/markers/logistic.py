"""Beyond the paper: logistic regression on the same pairs, with feature combinations that naive Bayes cannot use."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from annotator.learning.folders import ModelFolder
from annotator.learning.linear import Floats, LinearModel
from annotator.markers.features import clause_features
from annotator.markers.lexicon import Lexicon
from annotator.markers.model import MarkerModel
from annotator.markers.pairs import Clause, ClausePair

OTHER_USE = " (not temporal)"
# The share of a marker's uses that is taken not to be temporal: what the paper found for *as* in its corpus.
_OTHER_SHARE = 0.25
_UNSEEN = -30.0
_UNMARKED = ("0", "imperfective", "active", "affirmative")
_PRONOUNS = frozenset("i you he she it we they".split())


@dataclass(eq=False)
class LogisticModel(MarkerModel):
    """This is logistic regression over `rich_features`."""

    kind = "marker-logistic"
    classifier: LinearModel
    """Its bias has the classes' frequencies taken out. A marker's non-temporal uses are a class of their own."""

    def log_likelihoods(self, pairs: Sequence[ClausePair]) -> Floats:
        return self._columns(self._scores(pairs), "")

    def any_use_likelihoods(self, pairs: Sequence[ClausePair]) -> Floats:
        scores = self._scores(pairs)
        temporal, other = self._columns(scores, ""), self._columns(scores, OTHER_USE)
        mixed = np.logaddexp(temporal + np.log(1 - _OTHER_SHARE), other + np.log(_OTHER_SHARE))
        return np.where(
            [label + OTHER_USE in self.classifier.labels for label in self.labels], mixed, temporal
        )

    def _scores(self, pairs: Sequence[ClausePair]) -> Floats:
        return self.classifier.scores(rich_features(pair, self.lexicon) for pair in pairs)

    def _columns(self, scores: Floats, suffix: str) -> Floats:
        known = self.classifier.labels
        padded = np.column_stack([scores, np.full(len(scores), _UNSEEN)])
        return padded[
            :, [known.index(label + suffix) if label + suffix in known else -1 for label in self.labels]
        ]

    def evidence(self, pair: ClausePair, label: str) -> list[tuple[str, float]]:
        row = rich_features(pair, self.lexicon)
        uses = [use for use in (label, label + OTHER_USE) if use in self.classifier.labels]
        scores = dict(zip(self.classifier.labels, self.classifier.scores([row])[0], strict=True))
        return self.classifier.evidence(row, max(uses, key=scores.__getitem__)) if uses else []

    def save_parts(self, folder: ModelFolder) -> dict[str, Any]:
        folder.write_linear("classifier", self.classifier)
        return {}

    @classmethod
    def load_parts(cls, folder: ModelFolder, settings: dict[str, Any], *shared: Any) -> Self:
        labels, prior, lexicon = shared
        return cls(labels, prior, lexicon, folder.read_linear("classifier"))


def rich_features(pair: ClausePair, lexicon: Lexicon) -> list[str]:
    main, subordinate = _Summary(pair.main, lexicon), _Summary(pair.subordinate, lexicon)
    order = "first" if pair.subordinate_first else "second"
    shared_nouns = set(pair.main.nouns) & set(pair.subordinate.nouns)
    found = [
        *(f"main {feature}" for feature in main.features),
        *(f"subordinate {feature}" for feature in subordinate.features),
        *pair.context,
        f"position={order}",
        f"verb forms={main.form} + {subordinate.form}",
        f"verb forms and position={main.form} + {subordinate.form}, {order}",
        f"verb groups={main.group} + {subordinate.group}",
        f"verbs={main.verb} + {subordinate.verb}",
        f"verb senses={main.sense} + {subordinate.sense}",
        f"main verb and subordinate form={main.verb} + {subordinate.form}",
        f"main form and subordinate verb={main.form} + {subordinate.verb}",
        f"main verb and position={main.verb}, {order}",
        f"subordinate verb and position={subordinate.verb}, {order}",
        f"subordinate form and position={subordinate.form}, {order}",
        f"subjects={main.subject_kind} + {subordinate.subject_kind}",
        f"same subject={main.subject == subordinate.subject}",
        f"same verb={main.verb == subordinate.verb}",
        f"shared nouns={min(len(shared_nouns), 2)}",
        *(
            f"{cue}, with a subordinate clause that is {subordinate.form} and {order}"
            for cue in pair.context[:1]
        ),
    ]
    return list(dict.fromkeys(found))


class _Summary:
    def __init__(self, clause: Clause, lexicon: Lexicon) -> None:
        roles = dict(role.split(":", 1) for role in reversed(clause.roles))
        self.verb = clause.verbs[0]
        self.sense = lexicon.verb_senses.get(self.verb, "-")
        self.form = " ".join(value for value in clause.signature if value not in _UNMARKED)
        self.group = roles.get("group", "")
        self.subject = roles.get("nsubj") or roles.get("nsubjpass") or roles.get("expl") or "-"
        named = self.subject in _PRONOUNS or self.subject in ("-", "NAME")
        self.subject_kind = self.subject if named else lexicon.noun_senses.get(self.subject, "noun")
        words = clause.words
        self.features = [
            f"verb={self.verb}",
            f"verb sense={self.sense}",
            f"verb class={lexicon.levin_classes.get(self.verb, '-')}",
            f"form={self.form}",
            f"verb and form={self.verb}, {self.form}",
            f"verb sense and form={self.sense}, {self.form}",
            f"subject={self.subject_kind}",
            f"verb and subject={self.verb}, {self.subject_kind}",
            f"arguments={' '.join(clause.arguments)}",
            f"length={min(len(words), 24) // 3 * 3}",
            *(f"signature={value}" for value in clause_features(clause, "T", lexicon)),
            *(f"phrases={value}" for value in clause_features(clause, "S", lexicon)),
            *(f"dependent={role}" for role in clause.roles),
            *(f"verb and dependent={self.verb}, {role}" for role in clause.roles[1:]),
            *(f"role={name}" for name in roles),
            *(
                f"kind of {name}={lexicon.noun_senses.get(word, '-')}"
                for name, word in roles.items()
                if name in ("dobj", "attr", "npadvmod")
            ),
            *(f"other verb={verb}" for verb in clause.verbs[1:]),
            *(f"word={_shape(word)}" for word in words),
            *(f"words={_shape(first)} {_shape(second)}" for first, second in pairwise(words)),
        ]


def _shape(word: str) -> str:
    if not word[0].isdigit():
        return word
    return "YEAR" if len(word) == 4 and word.isdigit() else "NUMBER"
