"""Penn-style trees as dependency trees, so that a treebank and parsed text yield features by the same code."""

import re
from dataclasses import dataclass, field

from nltk.tree import Tree

from annotator.nlp.tokens import Token
from annotator.nlp.verbs import verb_group

CLAUSES = ("S", "SINV", "SQ")
# BLLIP tags every form of *be*, *have* and *do* as AUX, so the tense has to come from the word.
_AUXILIARY_TAGS = {
    **dict.fromkeys("is has does 's".split(), "VBZ"),
    **dict.fromkeys("am are have do 'm 're 've ai need".split(), "VBP"),
    **dict.fromkeys("was were had did 'd".split(), "VBD"),
    **dict.fromkeys("been done".split(), "VBN"),
    **dict.fromkeys("being having doing".split(), "VBG"),
    "be": "VB",
}
_AFTER_AUXILIARY = {"VBP": "VB", "VBD": "VBN"}
_AUXILIARIES = frozenset([*_AUXILIARY_TAGS, "get", "gets", "got", "gotten", "getting"])
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
_ADVERBIAL = frozenset(["TMP", "ADV", "PRP", "LOC", "MNR", "EXT"])
_BY_CATEGORY = {
    "PP": "prep",
    "ADVP": "advmod",
    "WHADVP": "advmod",
    "PRT": "prt",
    "RP": "prt",
    "CC": "cc",
    "PRN": "parataxis",
}
_IN_NOUN_PHRASE = {
    "DT": "det",
    "PDT": "det",
    "CD": "nummod",
    "QP": "nummod",
    "PRP$": "poss",
    "POS": "case",
    "SBAR": "relcl",
    "VP": "acl",
    "S": "acl",
    "NML": "compound",
}


@dataclass(eq=False)
class Phrase:
    """A constituent with something in it. A word is a phrase with a token and no children."""

    category: str
    functions: frozenset[str]
    children: list["Phrase"] = field(default_factory=list)
    head: Token = field(init=False, repr=False)

    def words(self) -> list[Token]:
        return [word for child in self.children for word in child.words()] if self.children else [self.head]


def read_tree(text: str) -> tuple[Phrase, list[Token]] | None:
    """A tree without its empty nodes, which would give *when* away, and its words; None if nothing is left.

    Raises:
        ValueError: the brackets do not make a tree.
    """
    tokens: list[Token] = []
    try:
        root = _prune(Tree.fromstring(text), tokens)
    except RecursionError as error:
        raise ValueError("the tree is too deep") from error
    if root is None:
        return None
    for token in tokens:
        verb = token.head
        if token.dep == "nsubj" and verb and verb.is_verb and verb_group(verb).voice == "passive":
            token.dep = "nsubjpass"
    return root, tokens


def _prune(tree: Tree, tokens: list[Token]) -> Phrase | None:
    label = tree.label()
    if len(tree) == 1 and isinstance(tree[0], str):
        if label == "-NONE-":
            return None
        text = _BRACKETS.get(tree[0], tree[0].replace("\\/", "/"))
        tag = label
        if label.startswith("AUX"):
            tag = _AUXILIARY_TAGS.get(text.lower(), "VBG" if label == "AUXG" else "VB")
        word = Phrase(tag, frozenset())
        word.head = Token(len(tokens), tokens[-1].end + 1 if tokens else 0, text, "", tag, "ROOT")
        tokens.append(word.head)
        return word
    if any(isinstance(child, str) for child in tree):
        raise ValueError("a word has no tag")
    children = [phrase for child in tree if (phrase := _prune(child, tokens))]
    if not children:
        return None
    category, *functions = re.split(r"[-=#]", label)
    phrase = Phrase(category, frozenset(functions), children)
    leader = _head_child(phrase)
    phrase.head = leader.head
    for child in children:
        if child is not leader:
            child.head.head, child.head.dep = leader.head, _label(child, leader, phrase)
            leader.head.children.append(child.head)
    leader.head.children.sort(key=lambda token: token.index)
    _untense(leader.head)
    return phrase


def _untense(verb: Token) -> None:
    """In "will have had", only the first word has a tense."""
    for token in [*verb.dependents("aux"), verb][1:]:
        if token.word in ("have", "had", "do"):
            token.tag = _AFTER_AUXILIARY.get(token.tag, token.tag)


def _head_child(phrase: Phrase) -> Phrase:
    children = phrase.children

    def first(*categories: str) -> Phrase | None:
        return next((child for child in children if child.category.startswith(categories)), None)

    def last(*categories: str) -> Phrase | None:
        return next((child for child in reversed(children) if child.category.startswith(categories)), None)

    match phrase.category:
        case "VP":
            verb = first("VB", "MD")
            helps = verb is None or verb.category == "MD" or verb.head.word in _AUXILIARIES
            found = (first("VP") if helps else None) or verb
        case "S" | "SINV" | "SQ":
            clauses = (child for child in children if child.category in CLAUSES and not child.functions)
            found = first("VP") or first("VB", "MD") or next(clauses, None) or last("ADJP", "NP", "PP")
        case "SBAR" | "SBARQ":
            found = next((child for child in children if child.category in CLAUSES), None) or first(
                "SBAR", "FRAG"
            )
        case "PP" | "WHPP":
            found = first("IN", "TO", "VB", "PP")
        case "NP" | "NX" | "NML" | "NAC" | "WHNP":
            possessed = (
                child for child in children if child.category == "NP" and child.words()[-1].tag != "POS"
            )
            found = (
                last("NN")
                or next(possessed, None)
                or last("NML", "NX")
                or last("CD", "QP", "PRP", "JJ", "DT")
            )
        case "ADJP" | "ADVP":
            found = last("JJ") or last("RB")
        case _:
            found = first("S", "VP", "NP")
    return found or next((child for child in children if child.category[:1].isalpha()), children[0])


def _label(child: Phrase, leader: Phrase, parent: Phrase) -> str:
    category = child.category
    if not category[:1].isalpha():
        return "punct"
    if parent.category in ("SBAR", "SBARQ") and category in ("IN", "DT"):
        return "mark"
    if (
        parent.category in ("PP", "WHPP")
        and child.head.index > leader.head.index
        and category not in ("PP", "CC")
    ):
        return "pcomp" if child.head.is_verb else "pobj"
    if category == "PP" and any("LGS" in phrase.functions for phrase in (child, *child.children)):
        return "agent"
    if category in ("RB", "ADVP") and child.head.word in ("not", "n't", "never"):
        return "neg"
    if category in _BY_CATEGORY:
        return _BY_CATEGORY[category]
    if category.startswith("RB"):
        return "advmod"
    if parent.category in ("VP", "SBAR", "SBARQ", *CLAUSES):
        return _label_in_clause(child, leader, parent)
    if category.startswith(("JJ", "ADJP", "VB")):
        return "amod"
    if category == "NP":
        return "poss" if child.words()[-1].tag == "POS" else "appos"
    if category.startswith("NN"):
        return "conj" if _is_listed(child, parent) else "compound"
    return _IN_NOUN_PHRASE.get(category, "dep")


def _is_listed(noun: Phrase, parent: Phrase) -> bool:
    following = parent.children[parent.children.index(noun) + 1 :]
    return bool(following) and following[0].category in ("CC", ",")


def _label_in_clause(child: Phrase, leader: Phrase, parent: Phrase) -> str:
    category, precedes = child.category, child.head.index < leader.head.index
    adverbial = bool(child.functions & _ADVERBIAL)
    if category in ("MD", "TO") or category.startswith("VB"):
        return "aux" if precedes else "conj"
    if category == "VP" or (category == leader.category and not adverbial):
        return "conj"
    if category in (*CLAUSES, "SBAR"):
        if "SBJ" in child.functions:
            return "csubj"
        if adverbial or (precedes and category == "SBAR"):
            return "advcl"
        return "ccomp" if child.head.dependents("nsubj", "expl") else "xcomp"
    if category == "ADJP":
        return "acomp"
    if category not in ("NP", "WHNP"):
        return "dep"
    if adverbial:
        return "npadvmod"
    if parent.category != "VP":
        return "dobj" if leader.head.dependents("nsubj") else "expl" if child.head.tag == "EX" else "nsubj"
    if "PRD" in child.functions or leader.head.word in "be is are was were been being am 's 're 'm".split():
        return "attr"
    later = parent.children[parent.children.index(child) + 1 :]
    return "dative" if later and later[0].category == "NP" and not later[0].functions else "dobj"
