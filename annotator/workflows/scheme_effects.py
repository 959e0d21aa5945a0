"""Counting what a change of scheme does to the work that exists, and saying it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from annotator.correction.review import Review
from annotator.errors import InputError
from annotator.proposals.listing import needs_parse
from annotator.timeml.graph import TemporalGraph
from annotator.timeml.labels import CANNOT_TELL, NO_RELATION, NON_ANSWERS, REL_TYPES, UNLABELLED, label_name
from annotator.timeml.links import Link, Pair, pair_of
from annotator.timeml.markables import AXIS, OWN
from annotator.timeml.pairs import MOST_PAIRS, Events, pairs_by_rule
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import count, some_of

_NAMES_SHOWN = 8
_IN_WORDS = {CANNOT_TELL: "“cannot tell”", NO_RELATION: "“no relation”"}


@dataclass
class Effects:
    """Effects are the counts of what happens to existing work when the scheme `old` gives way to `new`.

    An answer is a link that a file or a person asserts. A file's link counts once, however many people have it.
    """

    old: Scheme
    new: Scheme
    documents: int = 0
    """This many documents have answers."""
    counted: Counter[str] = field(default_factory=Counter)
    """The answers that the new labels can say, by the name of the new label."""
    unsayable: Counter[str] = field(default_factory=Counter)
    """The other answers, by the name of the label that they keep."""
    wider: Counter[str] = field(default_factory=Counter)
    narrower: Counter[str] = field(default_factory=Counter)
    shifted: Counter[str] = field(default_factory=Counter)
    """The answers whose new meaning is neither wider nor narrower, but not the same."""
    unasked: int = 0
    """This many answers are known to lie on pairs that the new scheme does not list."""
    unparsed: int = 0
    """In this many documents with answers, only a parse would tell exactly which pairs are listed."""
    conflicts_before: int = 0
    conflicts_after: int = 0
    lacking: Counter[str] = field(default_factory=Counter)
    """The values of own attributes that the new scheme does not offer, by the attribute's name."""
    finished_with_open: int = 0
    finished_in_doubt: int = 0
    overlong: list[str] = field(default_factory=list)
    """The names of the documents in which the new scheme lists too many pairs."""

    def add(self, reviews: Mapping[str, Review]) -> None:
        """Count one document, from each owner's `quick_review` of it under the new scheme."""
        is_asked: dict[tuple[str, Link], bool] = {}
        before, after, lacking = set(), set(), set()
        for owner, review in reviews.items():
            listed = _listed_at_most(review)
            for link in review.graph.links.values():
                if link.asserted and link.relation != UNLABELLED and review.document.is_sound(link):
                    key = owner if link.by_person else "", link
                    is_asked[key] = is_asked.get(key) or listed is None or link.pair in listed
            old_graph = TemporalGraph(review.document, self.old, review.graph.links, watch=review.own_keys)
            before |= {conflict.links for conflict in old_graph.conflicts}
            after |= {conflict.links for conflict in review.graph.conflicts}
            lacking |= set(self._lacking_values(review))
        for _, link in is_asked:
            self._add_answer(link.relation)
        self.documents += bool(is_asked)
        self.unasked += sum(not asked for asked in is_asked.values())
        self.conflicts_before += len(before)
        self.conflicts_after += len(after)
        self.lacking.update(name for name, *_ in lacking)
        if self.new.pairs.lists and (unlisted := [review for review in reviews.values() if not review.sheet]):
            if needs_parse(unlisted[0].document, self.new.pairs):
                self.unparsed += bool(is_asked)
            else:
                self.overlong.append(unlisted[0].document.name)
        self._add_finished([review for review in reviews.values() if review.finished])

    def _add_answer(self, label: str) -> None:
        new = self.new
        stands = not (new.has_own_labels or new.pairs.lists) and (label in REL_TYPES or label in NON_ANSWERS)
        if said := label if stands else new.translate(label):
            self.counted[_IN_WORDS.get(name := new.name_of(said), name)] += 1
        else:
            self.unsayable[label_name(label)] += 1
        was, now = self.old.meanings[label], new.meanings[label]
        if was != now:
            kind = self.wider if not was & ~now else self.narrower if not now & ~was else self.shifted
            kind[label_name(label)] += 1

    def _lacking_values(self, review: Review) -> Iterator[tuple[str, int, str]]:
        for span in review.document.markables.values():
            offered = self.new.attributes.get(span.kind, {})
            for name, value in span.attributes.items():
                allowed = offered.get(name, ())
                if (
                    name.startswith(OWN)
                    and name != AXIS
                    and value
                    and allowed is not None
                    and value not in allowed
                ):
                    yield name.removeprefix(OWN), span.start, value

    def _add_finished(self, finished: Collection[Review]) -> None:
        old, new = self.old, self.new
        if any(review.sheet and review.sheet.open for review in finished):
            self.finished_with_open += 1
        elif any(not review.sheet for review in finished):
            has_other_labels = new.pairs.lists and old.by_label.keys() != new.by_label.keys()
            self.finished_in_doubt += old.pairs != new.pairs or has_other_labels

    def lines(self) -> Iterator[str]:
        """Yield a sentence or two for each count that is not zero."""
        yield from self._answer_lines()
        if self.lacking:
            yield (
                f"The new scheme does not offer {count(self.lacking.total(), 'value')} of own attributes "
                f"({_by_name(self.lacking)}). Such values are kept."
            )
        if number := self.finished_with_open:
            yield f"{count(number, 'finished document')} {_verb(number, 'has', 'have')} open pairs in the new scheme."
        if number := self.finished_in_doubt:
            yield f"{count(number, 'finished document')} may have open pairs in the new scheme."
        if self.finished_with_open or self.finished_in_doubt:
            yield "A document stays finished until someone reopens it."
        if self.overlong:
            yield (
                f"The new scheme lists more than {MOST_PAIRS:,} pairs in {some_of(self.overlong)}, "
                "which is too many to ask. Split such a document, or lower `sentences`."
            )

    def _answer_lines(self) -> Iterator[str]:
        if not self.documents:
            return
        total = self.counted.total() + self.unsayable.total()
        yield (
            f"There {_verb(total, 'is', 'are')} {count(total, 'answer')} in {count(self.documents, 'document')}, "
            "counting the links that came in files."
        )
        if number := self.counted.total():
            verb = _verb(number, "still counts as an answer", "still count as answers")
            yield f"{number:,} {verb}: {_by_name(self.counted, ' as ')}."
        if number := self.unsayable.total():
            rest = _verb(number, "It is kept, and still constrains", "They are kept, and still constrain")
            yield f"{number:,} cannot be said in the new labels ({_by_name(self.unsayable)}). {rest} other pairs."
            if namesakes := sorted(name for name in self.unsayable if self.new.label_named(name)):
                verb = _verb(len(namesakes), "has another meaning", "have other meanings")
                yield f"In the new scheme, {' and '.join(namesakes)} {verb}."
        for way, labels in (("wider", self.wider), ("narrower", self.narrower), ("different", self.shifted)):
            if number := labels.total():
                yield f"{number:,} {_verb(number, 'is', 'are')} read with a {way} meaning ({_by_name(labels)})."
        if number := self.unasked:
            where = _verb(number, "lies on a pair", "lie on pairs")
            rest = _verb(number, "It is kept, and constrains", "They are kept, and constrain")
            bound = "At least " if self.unparsed else ""
            yield f"{bound}{number:,} {where} that the new scheme does not ask about. {rest} as before."
        elif self.unparsed:
            yield "Some may lie on pairs that the new scheme does not ask about. Only parsing the text will tell."
        if self.conflicts_before or self.conflicts_after:
            yield f"Conflicts: {self.conflicts_before:,} before the change, and {self.conflicts_after:,} after it."
        else:
            yield "There are no conflicts, before the change or after it."


def _listed_at_most(review: Review) -> Collection[Pair] | None:
    """Return pairs among which are all that the scheme lists, or None if it may ask about any."""
    policy = review.scheme.pairs
    if review.sheet:
        return review.sheet.pairs
    if not policy.lists:
        return None
    rules = {ends: replace(rule, events=Events.ALL) for ends, rule in policy.rules.items()}
    try:
        return {pair_of(*pair) for pair in pairs_by_rule(review.document, rules, {})}
    except InputError:
        return None


def _by_name(counts: Counter[str], joint: str = " ") -> str:
    ranked = sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
    shown = [f"{number:,}{joint}{name}" for name, number in ranked[:_NAMES_SHOWN]]
    rest = sum(number for _, number in ranked[_NAMES_SHOWN:])
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")


def _verb(number: int, singular: str, plural: str) -> str:
    return singular if number == 1 else plural
