"""The paper's ten feature classes (its section 4.2), and the words of its baseline."""

from itertools import product

from annotator.markers.lexicon import Lexicon
from annotator.markers.pairs import PHRASES, Clause, ClausePair

FEATURES_VERSION = 1
CLASSES = ("T", "V", "V_W", "V_L", "N", "N_W", "A", "S", "R", "P")
WORDS = "W"
_SIGNATURE = ("finite", "non-finite", "modality", "aspect", "voice", "polarity")
# Classes that have one value for each of a fixed list of dimensions.
_SLOTTED = ("T", "S")


def clause_features(clause: Clause, feature_class: str, lexicon: Lexicon) -> list[str]:
    """A word that the lexicon lacks stands for its own class. P belongs to the pair, not to a clause."""
    match feature_class:
        case "T":
            return [f"{name}:{value}" for name, value in zip(_SIGNATURE, clause.signature, strict=True)]
        case "V":
            return list(clause.verbs)
        case "V_W":
            return [lexicon.verb_senses.get(verb, verb) for verb in clause.verbs]
        case "V_L":
            return [lexicon.levin_classes.get(verb, verb) for verb in clause.verbs]
        case "N":
            return list(clause.nouns)
        case "N_W":
            return [lexicon.noun_senses.get(noun.lower(), noun) for noun in clause.nouns]
        case "A":
            return list(clause.adjectives)
        case "S":
            return [f"{name}:{count}" for name, count in zip(PHRASES, clause.phrases, strict=True)]
        case "R":
            return [" ".join(clause.arguments) or "none"]
        case "W":
            return list(clause.words)
    raise ValueError(f"no feature class {feature_class}")


def disjunctive_features(pair: ClausePair, feature_class: str, lexicon: Lexicon) -> list[str]:
    """Each clause's features on their own, named like "V main=lose"."""
    if feature_class == "P":
        return [f"P subordinate={'first' if pair.subordinate_first else 'second'}"]
    return [
        f"{feature_class} {side}={value}"
        for side, clause in (("main", pair.main), ("subordinate", pair.subordinate))
        for value in clause_features(clause, feature_class, lexicon)
    ]


def conjunctive_features(pair: ClausePair, feature_class: str, lexicon: Lexicon) -> list[str]:
    """Pairs of a main and a subordinate feature, named like "V both=lose + complete"."""
    if feature_class == "P":
        return disjunctive_features(pair, feature_class, lexicon)
    main, subordinate = (
        clause_features(clause, feature_class, lexicon) for clause in (pair.main, pair.subordinate)
    )
    joined = zip(main, subordinate, strict=True) if feature_class in _SLOTTED else product(main, subordinate)
    return [f"{feature_class} both={first} + {second}" for first, second in joined]
