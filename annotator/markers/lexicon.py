"""Verb and noun classes: WordNet's supersenses and Levin's verb classes."""

import gzip
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, fields
from pathlib import Path

from annotator.errors import InputError
from annotator.learning.folders import ModelFolder

_FILE = "lexicon.json"
_LEVIN_HEADING = re.compile(r"\s*((\d+)[.\d]*)\s+\W*(\w*)")
_LEVIN_CLASS_SECTIONS = range(9, 58)
CREDITS = [
    {"name": "WordNet 3.0 supersenses", "credit": "Princeton University", "terms": "WordNet licence"},
    {"name": "Levin verb classes", "credit": "Levin 1993", "terms": "none stated"},
]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Each table maps a lemma to its one class."""

    verb_senses: dict[str, str]
    noun_senses: dict[str, str]
    levin_classes: dict[str, str]
    licence: str = ""
    """WordNet's notice, which must travel with any copy of its tables."""

    @classmethod
    def build(cls, folder: Path) -> "Lexicon":
        """Read `wordnet-supersenses.tsv.gz`, `WORDNET-LICENSE` and `levin_verbs.txt` from a folder."""
        senses: dict[str, dict[str, str]] = {"n": {}, "v": {}}
        try:
            with gzip.open(folder / "wordnet-supersenses.tsv.gz", "rt", encoding="utf-8") as lines:
                for lemma, part, sense in (line.rstrip("\n").split("\t") for line in lines):
                    if lemma.isalpha():
                        senses[part][lemma] = sense.partition(".")[2]
            levin = _read_levin((folder / "levin_verbs.txt").read_text(encoding="utf-8"))
            licence = (folder / "WORDNET-LICENSE").read_text(encoding="utf-8")
        except (OSError, ValueError, KeyError) as error:
            raise InputError(str(folder), f"the lexicons cannot be read ({error}).") from error
        return cls(senses["v"], senses["n"], _choose_classes(levin, senses["v"]), licence)

    @classmethod
    def load(cls, folder: ModelFolder) -> "Lexicon":
        stored = folder.read_json(_FILE)
        tables = {
            name: {lemma: group for group, lemmas in groups.items() for lemma in lemmas.split()}
            for name, groups in stored["tables"].items()
        }
        return cls(**tables, licence=stored["licence"])

    def save(self, folder: ModelFolder) -> None:
        tables = {}
        for name in (field.name for field in fields(self) if field.name != "licence"):
            groups = defaultdict(list)
            for lemma, group in sorted(getattr(self, name).items()):
                groups[group].append(lemma)
            tables[name] = {group: " ".join(lemmas) for group, lemmas in groups.items()}
        folder.write_json(_FILE, {"licence": self.licence, "tables": tables})


def _read_levin(text: str) -> dict[str, list[str]]:
    classes: dict[str, list[str]] = {}
    members: list[str] = []
    for line in text.splitlines():
        if heading := _LEVIN_HEADING.match(line):
            members = []
            if int(heading[2]) in _LEVIN_CLASS_SECTIONS:
                members = classes.setdefault(f"{heading[1].lstrip('0')}-{heading[3].lower()}", [])
        elif line[:1].isspace():
            members += line.split()
    if not classes:
        raise ValueError("levin_verbs.txt has no sections numbered 09 to 57")
    return classes


def _choose_classes(classes: dict[str, list[str]], senses: dict[str, str]) -> dict[str, str]:
    """Give a verb the class with the largest share of other members in the supersense of its first sense.

    This stands in for Lapata & Brew's (2004) model, which needs frame counts that Levin's lists do not have.
    """
    fits: dict[str, list[tuple[float, int, str]]] = defaultdict(list)
    for name, verbs in classes.items():
        counts = Counter(senses.get(verb) for verb in verbs)
        for verb in verbs:
            fits[verb].append(((counts[senses.get(verb)] - 1) / len(verbs), len(verbs), name))
    return {verb: max(options)[2] for verb, options in fits.items()}
