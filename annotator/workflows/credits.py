"""Who made the corpora that tlinker's own models are trained on, for the models' manifests."""

from collections.abc import Iterable

_OANC = ("Open American National Corpus (Ide and Suderman)", "any use")
_TIMEBANK = ("TimeBank (Pustejovsky et al. 2003)", "research only")
_AQUAINT = ("AQUAINT TimeML (Verhagen, Moszkowicz et al. 2008)", "CC BY-NC-SA 3.0 US; text research only")
_NARRATIVE_TIME = ("NarrativeTime (Rogers et al.)", "annotations MIT; its texts are TimeBank's")
_STAND_INS = {
    "reuters21578": (
        "Reuters-21578, Distribution 1.0 (Reuters Ltd., Carnegie Group, David D. Lewis)",
        "research only",
    ),
    "oanc_slate": _OANC,
    "oanc_gov": _OANC,
    "wikinews": ("Wikinews contributors", "CC BY 2.5"),
    "wikipedia": ("Wikipedia contributors", "CC BY-SA 3.0"),
}
_KNOWN = _STAND_INS | {
    "dense": ("TimeBank-Dense (Cassidy, McDowell, Chambers, Bethard 2014)", "its texts are TimeBank's"),
    "matres": ("MATRES (Ning, Wu, Roth 2018)", "its texts are TimeBank's and AQUAINT's"),
    "tddiscourse": ("TDDiscourse (Naik, Breitfeller, Rosé 2019)", "its texts are TimeBank's"),
    "narrativetime": _NARRATIVE_TIME,
    "narrativetime-more": _NARRATIVE_TIME,
    "te3-silver": ("TempEval-3's silver corpus (UzZaman et al. 2013), with Gigaword's text", "research only"),
    "roberta-base": ("RoBERTa (Liu et al. 2019)", "MIT"),
    "all-minilm-l12-v2": ("MiniLM (Wang et al. 2020), as trained by Sentence-Transformers", "Apache-2.0"),
    "timebank-1.1": _TIMEBANK,
    "aquaint-1.0": _AQUAINT,
    "tbaq-cleaned": (
        f"TempEval-3 edition (UzZaman et al. 2013) of {_TIMEBANK[0]} and {_AQUAINT[0]}",
        f"TimeBank: {_TIMEBANK[1]}. AQUAINT: {_AQUAINT[1]}",
    ),
}


def describe_sources(names: Iterable[str]) -> list[dict[str, str]]:
    """An entry for each file or folder name, with credit and terms where the name is a known corpus's."""
    entries = []
    for name in dict.fromkeys(names):
        known = _KNOWN.get(name.lower().removesuffix(".gz").removesuffix(".jsonl").removesuffix(".tar"))
        entries.append({"name": name} | ({"credit": known[0], "terms": known[1]} if known else {}))
    return entries


def is_stand_in(names: Iterable[str]) -> bool:
    """Whether these are the five corpora on which the shipped marker models are trained in place of BLLIP."""
    return {name.partition(".")[0] for name in names} == _STAND_INS.keys()
