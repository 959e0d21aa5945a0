"""Model-written trees in BLLIP's style: the root S1, AUX tags, function tags, empty nodes, coreference suffixes."""

import random

# The sentence and the bracketing of Lapata & Lascarides' Figure 1.
FIGURE_1 = """
(S1 (S (NP (DT The) (NN company))
       (VP (VBD said)
           (S (NP (NNS employees))
              (VP (MD will)
                  (VP (VB lose) (NP (PRP$ their) (NNS jobs))
                      (SBAR-TMP (IN after)
                                (S (NP (DT the) (NN sale)) (VP (AUX is) (VP (VBN completed)))))))))))
"""
FRONTED_WHEN = """
(S1 (S (SBAR-TMP=2 (WHADVP-1 (WRB When))
          (S (NP-SBJ#1004 (DT the) (NN mill))
             (VP (AUX was) (VP (VBG closing) (ADVP-TMP (-NONE- *T*-1))))))
       (, ,)
       (NP-SBJ#77 (NNP Harlow) (NNP Textiles) (NNP Inc.))
       (VP (AUX had) (RB n't) (VP (VBN paid) (NP (PRP$ its) (JJ old) (NN tax) (NNS bills))))
       (. .)))
"""
_HABITS = {
    "until": ("(MD will) (VP (VB wait) {})", "(VBZ ends)"),
    "since": ("(AUX have) (VP (VBN risen) {})", "(VBD began)"),
    "after": ("(VBD fell) {}", "(VBD failed)"),
    "when": ("(VBP cheer) {}", "(VBZ opens)"),
    "while": ("(VBD slept) {}", "(AUX was) (VP (VBG running))"),
    "before": ("(VBD hurried) {}", "(MD could) (VP (VB close))"),
    "as": ("(VBD climbed) {}", "(VBD weakened)"),
    "once": ("(MD can) (VP (VB start) {})", "(AUX is) (VP (VBN approved))"),
}
_NOUNS = "mill bank port fund mine farm firm shop yard pier club line road mint dock ship".split()


def tree_with(marker, subject="banks", other="market", adjective="small"):
    main, subordinate = _HABITS[marker]
    clause = f"(SBAR-TMP (IN {marker}) (S (NP-SBJ (DT the) (NN {other})) (VP {subordinate})))"
    return f"(S1 (S (NP-SBJ (JJ {adjective}) (NNS {subject}))\n    (VP {main.format(clause)}) (. .)))\n"


def write_bllip(folder, articles=60):
    """A corpus in BLLIP's layout in which each marker has verbs of its own, so that any model can learn it."""
    chance = random.Random(0)
    for number in range(articles):
        year = 1987 + number % 3
        path = folder / str(year) / f"w{year % 10}_001" / f"w{year % 10}_001.{number:03}"
        path.parent.mkdir(parents=True, exist_ok=True)
        words = (f"{chance.choice(_NOUNS)}s", chance.choice(_NOUNS), chance.choice(["big", "old", "new"]))
        path.write_text("".join(tree_with(marker, *words) for marker in _HABITS))
    (folder / "README.txt").write_text("Trees were added after the parser had run.")
    return folder
