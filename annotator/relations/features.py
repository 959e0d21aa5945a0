"""The features of a pair of mentions. Each is a string, "template=value"."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from annotator.markers.lexicon import Lexicon
from annotator.markers.model import MarkerModel
from annotator.nlp.tokens import Token
from annotator.relations.analysis import Analysis, Node
from annotator.relations.candidates import NodePair, PairKind, kind_of
from annotator.relations.clauses import clause_pair
from annotator.relations.profiles import Profile, build_profiles, calendar_order, opens_clause
from annotator.relations.signals import read_signal

FEATURES_VERSION = 1
_CONNECTIVES = frozenset(
    "after before while when as once until since during following by through from to within because but and "
    "then if ago earlier later prior ahead".split()
)
_OF_MENTIONS = tuple(
    f"{template}="
    for template in (
        *("form", "tense", "category", "opener", "dep", "type", "mod", "sentence", "quoted"),
        *("anchor", "inherited anchor", "nearest anchor"),
    )
)
_MAX_PATH = 5
_BUCKETS = (0, 1, 2, 3, 5, 8, 13, 21, 34)


def _bucket(distance: int) -> int:
    return next((bound for bound in _BUCKETS if abs(distance) <= bound), 99)


class PairFeatures:
    """The file's event classes and tenses are not used: the parse gives as much, and is always there."""

    def __init__(self, analysis: Analysis, lexicon: Lexicon, markers: MarkerModel | None = None) -> None:
        self.analysis, self.markers = analysis, markers
        self.profiles = build_profiles(analysis, lexicon)
        self._own = {
            (side, key): [f"{side} {feature}" for feature in profile.features]
            for key, profile in self.profiles.items()
            for side in "12"
        }

        self._rivals = {node: _rivals(analysis, node) for node in analysis.nodes.values()}
        self._events_so_far = [0, *accumulate(node.is_event for node in analysis.nodes.values())]

    def _events_between(self, source: Node, target: Node) -> int:
        first, last = sorted((source.rank, target.rank))
        return self._events_so_far[last] - self._events_so_far[first + 1]

    def for_labels(self, pairs: Sequence[NodePair]) -> list[list[str]]:
        """Return the features that bear on the relation of each oriented pair."""
        rows = [self._for_label(*pair) for pair in pairs]
        if self.markers:
            clausal = [at for at, (a, b) in enumerate(pairs) if b.is_event and a.sentence is b.sentence]
            uniform = np.full(len(self.markers.labels), 1 / len(self.markers.labels))
            spreads = self.markers.probabilities(
                [clause_pair(*pairs[at])[0] for at in clausal], prior=uniform
            )
            for at, spread in zip(clausal, spreads.tolist(), strict=True):
                rows[at] += (
                    f"marker={m}|{bound}"
                    for m, p in zip(self.markers.labels, spread, strict=True)
                    for bound in (0.2, 0.4)
                    if p > bound
                )
        return rows

    def _for_label(self, source: Node, target: Node) -> list[str]:
        a, b = self.profiles[source.id], self.profiles[target.id]
        kind = kind_of(source, target)
        if kind is PairKind.EVENT_DATE:
            return [*self._own["1", source.id], f"date={b.form}", f"date+form={b.form}|{a.form}"]
        place = _place(source, target)
        found = [*self._own["1", source.id], *self._own["2", target.id], f"place={place}"]
        order = calendar_order(a.value, b.value) if a.value and b.value else "-"
        found += [
            f"calendar={order}",
            f"forms={a.form}|{b.form}",
            f"forms+place={a.form}|{b.form}|{place}",
            f"tenses={a.tense}|{b.tense}",
            f"categories={a.category}|{b.category}",
            f"category+form={a.category}|{b.form}",
            f"form+category={a.form}|{b.category}",
            f"anchors={a.anchor}|{b.anchor}",
            f"openers={a.opener}|{b.opener}",
            f"same={_sameness(source, target, a, b)}",
            f"same+place={_sameness(source, target, a, b)}|{place}|{a.category == 'reporting'}",
        ]
        if kind is PairKind.TIME_TIME:
            found += [
                f"calendar+date={order}|{target.is_date}",
                f"category+date={a.category}|{target.is_date}",
            ]
        elif kind is PairKind.EVENT_TIME:
            found += [f"tense+time={a.tense}|{b.category}|{place}", f"lemma+opener={a.lemma}|{b.opener}"]
            if host := self.analysis.governor(target):
                c = self.profiles[host.id]
                found += [
                    f"host={host is source}|{c.lemma == a.lemma}|{b.form[:4]}",
                    f"host forms={a.form}|{c.form}|{host is source}",
                    f"host reporting={a.category == 'reporting'}|{c.category == 'reporting'}|{b.category}",
                ]
            found += [
                f"anchor+time={a.anchor}|{b.category}",
                f"tense+reporting+time={a.tense}|{a.category == 'reporting'}|{b.category}",
            ]
        else:
            found += [
                f"lemmas={a.lemma}|{b.lemma}",
                f"reporting={a.category == 'reporting'}|{b.category == 'reporting'}|{place}",
                f"lemma+form={a.lemma}|{b.form}",
                f"form+lemma={a.form}|{b.lemma}",
            ]
        if signal := read_signal(source, target):
            found += [f"read={signal.name}", f"read as={signal.labels[0]}"]
        if source.sentence is target.sentence:
            found += _syntax(source, target, a, b, place)
        return found

    def for_network(self, source: Node, target: Node) -> list[str]:
        """Return what a network that reads the words is told of a pair, besides the features of `for_choice`."""
        a, b = self.profiles[source.id], self.profiles[target.id]
        order = calendar_order(a.value, b.value) if a.value and b.value else "-"
        found = [f"kind={kind_of(source, target)}", f"calendar={order}"]
        if not target.is_date:
            apart = _bucket(source.sentence_number - target.sentence_number)
            found += [f"anchors={a.anchor}|{b.anchor}", f"tenses={a.tense}|{b.tense}", f"sentences={apart}"]
        return found

    def for_mention(self, node: Node) -> list[str]:
        """Return what a network is told of a mention: mostly how it is dated, which its words do not show."""
        kind = "event" if node.is_event else "date" if node.is_date else "time"
        own = () if node.is_date else self.profiles[node.id].features
        return [kind, *(f"{kind} {feature}" for feature in own if feature.startswith(_OF_MENTIONS))]

    def for_choice(self, source: Node, target: Node) -> list[str]:
        """Return the features that bear on whether an oriented pair is worth a link. Most pairs need no others."""
        a, b = self.profiles[source.id], self.profiles[target.id]
        if target.is_date:
            return [*self._own["1", source.id], *(f"1 {rival}" for rival in self._rivals[source])]
        place, gap = _place(source, target), _bucket(source.rank - target.rank)
        first, second = source.token, target.token
        found = [
            f"place+gap={place}|{gap}",
            f"same={_sameness(source, target, a, b)}|{place}|{a.category == 'reporting'}",
            f"deps={first.dep}|{second.dep}|{place}",
            f"depths={min(len(source.path_to_root), 4)}|{min(len(target.path_to_root), 4)}|{place}",
            f"forms={a.form}|{b.form}",
            f"1 form={a.form}|{place}",
            f"2 form={b.form}|{place}",
            f"1 category={a.category}|{place}",
            f"2 category={b.category}|{place}",
            f"1 opener={a.opener}|{place}",
            f"2 opener={b.opener}|{place}",
            f"1 lemma={a.lemma}",
            f"2 lemma={b.lemma}",
            *(f"1 {rival}|{place}" for rival in self._rivals[source]),
            *(f"2 {rival}|{place}" for rival in self._rivals[target]),
            f"events between={min(self._events_between(source, target), 4)}|{place}",
            f"anchored={a.anchor != '-'}|{b.anchor != '-'}|{place}",
        ]
        if source.sentence is target.sentence:
            up, down = _paths(source, target)
            between = sum(token in self.analysis.by_token for token in (*up[1:], *down[1:]))
            found += [
                f"words={_bucket(first.index - second.index)}",
                f"steps={min(len(up) + len(down), 8)}|{min(between, 2)}|{place}",
                f"path={_path(up, down, words=False)}",
                f"worded path={_path(up, down, words=True)}",
            ]
        return found


def _rivals(analysis: Analysis, node: Node) -> tuple[str, ...]:
    """Describe what else a mention could be linked to. Annotators give each only a link or two."""
    neighbours = analysis.by_sentence[node.sentence_number]
    events = [neighbour for neighbour in neighbours if neighbour.is_event]
    return (
        f"events in sentence={_bucket(len(events))}",
        f"times in sentence={min(len(neighbours) - len(events), 2)}",
        f"governed={analysis.governor(node) is not None}",
        f"first or last={node in events[:1]}|{node in events[-1:]}",
    )


def _sameness(source: Node, target: Node, a: Profile, b: Profile) -> str:
    if source.token is target.token:
        return "mention"
    if a.lemma == b.lemma:
        return f"word {source.token.tag[:1]}{target.token.tag[:1]}"
    return "stem" if a.lemma[:5] == b.lemma[:5] else "no"


def _place(source: Node, target: Node) -> str:
    if source.sentence is not target.sentence:
        distance = target.sentence_number - source.sentence_number
        return f"{min(abs(distance), 3)} {'on' if distance > 0 else 'back'}"
    side = "on" if source.rank < target.rank else "back"
    if source.token in target.path_to_root:
        return f"governs {side}"
    return f"governed {side}" if target.token in source.path_to_root else f"beside {side}"


def _paths(source: Node, target: Node) -> tuple[list[Token], list[Token]]:
    """Return the paths from each mention up to the lowest word above both, which is left out."""
    up, down = source.path_to_root[:], target.path_to_root[:]
    while up and down and up[-1] is down[-1]:
        del up[-1], down[-1]
    return up, down


def _path(up: list[Token], down: list[Token], *, words: bool) -> str:
    if len(up) + len(down) > _MAX_PATH:
        return "long"

    def step(token: Token) -> str:
        if not words:
            return token.dep
        if token.dep in ("prep", "agent"):
            return token.word
        return " ".join([token.dep, *(child.word for child in token.children if opens_clause(child))])

    return f"{'<'.join(map(step, up))}^{'>'.join(map(step, reversed(down)))}"


def _signals(path: list[Token]) -> list[str]:
    """The prepositions and conjunctions on a path, from the top."""
    words = []
    for token in reversed(path):
        words += [token.word] if token.dep == "prep" else [c.word for c in token.children if opens_clause(c)]
    return words


def _syntax(source: Node, target: Node, a: Profile, b: Profile, place: str) -> list[str]:
    up, down = _paths(source, target)
    path, worded = _path(up, down, words=False), _path(up, down, words=True)
    near = len(up) + len(down) <= 3
    first, second = sorted((source.token.index, target.token.index))
    between = source.sentence[first + 1 : second]
    found = [
        f"path={path}",
        f"worded path={worded}",
        f"path+forms={path}|{a.form}|{b.form}",
        f"path+category 1={worded}|{a.category}",
        f"path+category 2={worded}|{b.category}",
        f"path+form 2={worded}|{b.form}",
        f"words={_bucket(second - first)}",
        *(f"signal 1={word}" for word in _signals(up)),
        *(f"signal 2={word}" for word in _signals(down)),
        *(f"near signal 1={word}" for word in _signals(up) if near),
        *(f"near signal 2={word}" for word in _signals(down) if near),
        *dict.fromkeys(f"between={t.word}|{place[-2:]}" for t in between if t.word in _CONNECTIVES),
    ]
    if len(between) <= 2:
        found.append(f"phrase={' '.join(token.word for token in between)}|{place[-2:]}")
    if not up:
        found += [f"governor 1={a.lemma}", f"governor 1+path={a.lemma}|{worded}"]
    if not down:
        found += [f"governor 2={b.lemma}", f"governor 2+path={b.lemma}|{worded}"]
    return found
