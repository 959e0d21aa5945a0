"""The forms of an English lemma, so that a search by lemma needs no parse of the corpus."""

from collections import defaultdict
from functools import cache

from annotator.nlp.parsing import pipeline

_VOWELS = "aeiou"
_AUXILIARIES = {"be": ("am", "is", "are", "was", "were", "been", "being"), "have": ("has", "had", "having")}


def forms_of(lemma: str) -> set[str]:
    """Return the forms that a lemma can have as a verb or a noun. The irregular ones come from spaCy's tables.

    Raises:
        ModelError: the spaCy pipeline is missing.
    """
    if lemma in _AUXILIARIES:
        return {lemma, *_AUXILIARIES[lemma]}
    return {lemma, *_regular_forms(lemma), *_irregular_forms().get(lemma, ())}


def _regular_forms(lemma: str) -> list[str]:
    """
    >>> _regular_forms("close"), _regular_forms("hop")
    (['closes', 'closed', 'closing'], ['hops', 'hopped', 'hopping'])
    """
    stem, shape = (
        lemma[:-1],
        "".join("v" if letter in _VOWELS else "c" for letter in lemma.replace("qu", "q")),
    )
    if lemma.endswith("e"):
        return [f"{lemma}s", f"{lemma}d", f"{lemma if lemma.endswith(('ee', 'oe', 'ye')) else stem}ing"]
    if lemma.endswith("y") and shape.endswith("cc"):
        return [f"{stem}ies", f"{stem}ied", f"{lemma}ing"]
    plurals = [f"{lemma}es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else f"{lemma}s"]
    plurals += [f"{lemma}es"] if lemma.endswith("o") else []
    # One syllable doubles its last consonant, or "hoped" would be a form of "hop". Longer words may go either way.
    may_double = shape.endswith("cvc") and not lemma.endswith(("w", "x", "y"))
    stems = [lemma + lemma[-1]] if may_double else []
    stems += [] if may_double and shape.count("v") == 1 else [lemma]
    return [*plurals, *(stem + ending for stem in stems for ending in ("ed", "ing"))]


@cache
def _irregular_forms() -> dict[str, set[str]]:
    exceptions = pipeline().get_pipe("lemmatizer").lookups.get_table("lemma_exc")  # type: ignore[attr-defined]
    forms = defaultdict(set)
    for word_class in ("verb", "noun"):
        for form, lemmas in exceptions[word_class].items():
            for lemma in lemmas:
                forms[lemma].add(form)
    return dict(forms)
