"""What can be said of one mention, whichever other it is paired with."""

import re
from dataclasses import dataclass

from annotator.algebra.algebras import BRUCE
from annotator.markers.lexicon import Lexicon
from annotator.nlp.tokens import Token
from annotator.nlp.verbs import auxiliaries, verb_group
from annotator.relations.analysis import Analysis, Node
from annotator.timeml.values import compare_values

_REPORTING = frozenset(
    "say tell report add announce note state explain write declare claim insist comment argue warn ask "
    "acknowledge confirm disclose testify quote cite".split()
)
_QUOTES = frozenset(['"', "``", "''", "“", "”"])
_TIME_ADVERBS = frozenset(
    "already still now then later earlier previously recently once never ever soon yet again currently "
    "formerly eventually finally subsequently meanwhile afterward afterwards since just always initially "
    "originally first last next previous former recent current future past".split()
)
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Profile:
    """The fields are the values that pair features combine. `features` hold everything else."""

    lemma: str
    form: str
    """An event's tense and aspect, or its part of speech; a time's type and shape."""
    tense: str
    """The tense of the nearest finite verb at or above the mention."""
    category: str
    """An event's coarse class, read from its word; how a time stands to the document's date."""
    opener: str
    """The preposition or conjunction that attaches it."""
    anchor: str
    """How the nearest date in its sentence stands to the document's date."""
    value: str
    """A time's own value, or that of the time attached to an event."""
    features: tuple[str, ...]


def build_profiles(analysis: Analysis, lexicon: Lexicon) -> dict[str, Profile]:
    profiler = _Profiler(analysis, lexicon)
    return {
        key: profiler.event(node) if node.is_event else profiler.time(node)
        for key, node in analysis.nodes.items()
    }


def calendar_order(first: str, second: str) -> str:
    """Two TIMEX3 values compared in Bruce's terms, or "unknown"."""
    relation = compare_values(first, second)
    return (relation and BRUCE.simple(relation)) or "unknown"


def opens_clause(token: Token) -> bool:
    return token.dep == "mark" or token.tag == "WRB" or (token.dep, token.tag) == ("aux", "TO")


def opener_of(token: Token) -> str:
    while (
        token.dep in ("conj", "compound", "appos", "nummod") and token.head and not token.dependents("mark")
    ):
        token = token.head
    for child in token.children:
        if opens_clause(child):
            return child.word
    if token.dep in ("pobj", "pcomp") and token.head:
        return token.head.word
    return "-"


def words_of(node: Node) -> list[Token]:
    """The tokens that start within a mention, or else its head."""
    mention = node.mention
    return [token for token in node.sentence if mention.start <= token.start < mention.end] or [node.token]


def form_of(token: Token) -> str:
    if not token.is_verb:
        return {"NN": "noun", "JJ": "adjective"}.get(token.tag[:2], "other")
    group = verb_group(token)
    return group.tense + {"perfective": " perfect", "progressive": " progressive"}.get(group.aspect, "")


def _is_finite(token: Token) -> bool:
    return token.is_verb and verb_group(token).finite != "0"


class _Profiler:
    def __init__(self, analysis: Analysis, lexicon: Lexicon) -> None:
        self.analysis, self.lexicon = analysis, lexicon
        self.date = analysis.date.mention.attributes.get("value", "") if analysis.date else ""
        self.attached: dict[Node, Node] = {}
        for node in analysis.nodes.values():
            if not node.is_event and not node.is_date and (event := analysis.governor(node)):
                self.attached.setdefault(event, node)

    def against_date(self, time: Node | None) -> str:
        if time is None:
            return "-"
        value = time.mention.attributes.get("value", "")
        if value.endswith("_REF"):
            return value
        order = calendar_order(value, self.date)
        if order != "unknown" and len(value) >= 10 and value[:10] == self.date[:10]:
            return "same day"
        return time.mention.attributes.get("type", order) if order == "unknown" else order

    def event(self, node: Node) -> Profile:
        token, analysis = node.token, self.analysis
        form, opener = form_of(token), opener_of(token)
        finite = next(filter(_is_finite, node.path_to_root), None)
        tense = form_of(finite) if finite else "-"
        above = next((ancestor for ancestor in node.path_to_root[1:] if ancestor.is_verb), None)
        above_form, above_lemma = (form_of(above), above.lemma) if above else ("-", "-")
        sense = (self.lexicon.verb_senses if token.is_verb else self.lexicon.noun_senses).get(
            token.lemma, "-"
        )
        category = "reporting" if token.lemma in _REPORTING else f"{token.tag[:1]} {sense}"
        own = self.attached.get(node)
        inherited = next(
            filter(None, (self.attached.get(analysis.by_token.get(t, node)) for t in node.path_to_root)), None
        )
        times = [other for other in analysis.by_sentence[node.sentence_number] if not other.is_event]
        nearest = min(times, key=lambda time: abs(time.token.index - token.index), default=None)
        anchor = self.against_date(own)
        sentence, at = node.sentence, token.index
        chain = " ".join(aux.word for aux in auxiliaries(token))
        features = [
            f"lemma={token.lemma}",
            f"word={token.word}",
            f"tag={token.tag}",
            f"form={form}",
            f"tense={tense}",
            f"form+tense={form}|{tense}",
            f"category={category}",
            f"category+form={category}|{form}",
            f"levin={self.lexicon.levin_classes.get(token.lemma, '-') if token.is_verb else '-'}",
            f"auxiliaries={chain}|{token.tag}",
            f"dep={token.dep}",
            f"dep+form={token.dep}|{form}",
            f"opener={opener}",
            f"opener+form={opener}|{form}|{tense}",
            f"above={above_lemma}",
            f"above+dep={above_lemma}|{token.dep}",
            f"above form={above_form}|{token.dep}|{form}",
            f"anchor={anchor}",
            f"anchor+opener={anchor}|{opener_of(own.token) if own else '-'}",
            f"inherited anchor={self.against_date(inherited)}",
            f"nearest anchor={self.against_date(nearest)}",
            f"nearest anchor+form={self.against_date(nearest)}|{form}",
            f"above category={above_lemma in _REPORTING}|{above_form}|{form}",
            f"sense+tense={category}|{tense}",
            f"previous={sentence[at - 1].word if at else '-'}",
            f"next={sentence[at + 1].word if at + 1 < len(sentence) else '-'}",
            f"depth={min(len(node.path_to_root), 5)}",
            f"quoted={sum(token.text in _QUOTES for token in sentence[:at]) % 2}|{form}",
            f"sentence={min(node.sentence_number, 4)}",
            *(f"child={child.dep}" for child in token.children if child.dep != "punct"),
            *(f"adverb={child.word}" for child in token.children if child.word in _TIME_ADVERBS),
            *(f"{child.dep}={child.word}" for child in token.dependents("det", "prep", "prt")),
        ]
        value = own.mention.attributes.get("value", "") if own else ""
        return Profile(token.lemma, form, tense, category, opener, anchor, value, tuple(features))

    def time(self, node: Node) -> Profile:
        token, attributes = node.token, node.mention.attributes
        value = attributes.get("value", "")
        form = f"{attributes.get('type', '-')} {_DIGITS.sub('0', value)[:8]}"
        opener, category = opener_of(token), self.against_date(node)
        inside = words_of(node)
        first, last = inside[0].index, inside[-1].index
        previous = node.sentence[first - 1].word if first else "-"
        features = [
            f"lemma={_DIGITS.sub('0', token.lemma)}",
            f"type={attributes.get('type', '-')}",
            f"form={form}",
            f"mod={attributes.get('mod', '-')}",
            f"category={category}",
            f"opener={opener}",
            f"opener+type={opener}|{attributes.get('type', '-')}",
            f"opener+category={opener}|{category}",
            f"previous={previous}",
            f"previous+type={previous}|{attributes.get('type', '-')}",
            f"next={node.sentence[last + 1].word if last + 1 < len(node.sentence) else '-'}",
            f"dep={token.dep}",
            *dict.fromkeys(f"word={_DIGITS.sub('0', token.word)}" for token in inside),
        ]
        return Profile(token.lemma, form, "-", category, opener, category, value, tuple(features))
