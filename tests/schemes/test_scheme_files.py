"""Reading presets and projects' own schemes. All schemes here are model-written."""

import pickle

import pytest

from annotator.algebra import relations as allen
from annotator.errors import InputError
from annotator.formats.pair_tables import read_rows
from annotator.formats.schemes import load_scheme, preset, read_scheme
from annotator.timeml.labels import MEANINGS, inverse
from annotator.timeml.markables import Kind
from annotator.timeml.pairs import Chooser, Ends, Events, PairRule
from annotator.timeml.scheme import PRESETS

OWN = """extends = "matres"
guidelines = "guidelines.md"

[pairs]
sentences = 2  # apart
implied = "ask"

[relations.EQUAL]
key = "e"
help = "Both start at once, give or take a café break."

[attributes.EVENT]
certainty = ["certain", "hedged"]
""".replace('"e"', '"q"')


def keys_of(scheme):
    return {choice.name: choice.key for choice in scheme.choices}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_extends_a_preset_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "ours.toml").write_bytes(OWN.replace("\n", "\r\n").encode(encoding))
    (tmp_path / "guidelines.md").write_bytes("# Café rules".encode(encoding))
    scheme = load_scheme(tmp_path / "ours.toml")
    assert (scheme.name, scheme.guidelines, scheme.measure) == (
        "ours",
        "# Café rules",
        "labels-without-vague",
    )
    assert (
        scheme.pairs.rules == {Ends.EVENT_EVENT: PairRule(2, Events.VERBS)} and not scheme.pairs.fill_implied
    )
    assert keys_of(scheme) == {"BEFORE": "1", "AFTER": "2", "EQUAL": "Q", "VAGUE": "4"}
    assert "café" in scheme.by_label[scheme.label_named("equal")].help
    assert scheme.attributes == {Kind.EVENT: {"@certainty": ("", "certain", "hedged")}}
    assert list(scheme.by_label) == list(preset("matres").by_label), (
        "the answers given so far must still count"
    )


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_closed_under_converse_and_can_be_stored_and_sent_to_a_worker(name):
    scheme = load_scheme(name.upper())
    for choice in scheme.choices:
        assert scheme.meanings[inverse(choice.label)] == allen.converse(choice.meaning)
        assert inverse(inverse(choice.label)) == choice.label
        assert scheme.translate(inverse(choice.label)) in scheme.by_label
    assert len({choice.key for choice in scheme.choices}) == len(scheme.choices)
    assert read_scheme(scheme.definition, "anything.toml") is scheme
    copy = pickle.loads(pickle.dumps(scheme))
    assert (copy.choices, copy.pairs, dict(copy.meanings)) == (
        scheme.choices,
        scheme.pairs,
        dict(scheme.meanings),
    )


def test_a_label_without_its_converse_is_given_one():
    text = 'labels = ["SOONER", "INSIDE"]\n[relations.SOONER]\nmeans = ["b", "m"]\nconverse = "LATER"\n'
    scheme = read_scheme(text + '[relations.INSIDE]\nmeans = ["d"]\nkey = 1\n', "ours.toml")
    assert keys_of(scheme) == {"SOONER": "2", "INSIDE": "1", "LATER": "3", "INSIDE-INV": "4"}
    assert scheme.name_of(inverse(scheme.label_named("SOONER"))) == "LATER"
    assert scheme.translate("IBEFORE") == scheme.label_named("SOONER") and scheme.translate("BEGINS") is None


def test_an_added_converse_is_the_presets_own_or_is_put_in_words():
    assert list(keys_of(read_scheme('extends = "dense"\nlabels = ["INCLUDES"]\n', "a"))) == [
        "INCLUDES",
        "IS_INCLUDED",
    ]
    scheme = read_scheme('labels = ["INSIDE"]\n[relations.INSIDE]\nmeans = ["d"]\n', "ours.toml")
    assert scheme.by_label[scheme.label_named("INSIDE-INV")].phrase == "includes"


def test_changing_the_help_of_a_timeml_label_leaves_every_label_as_it_is_stored():
    scheme = read_scheme('[relations.BEFORE]\nhelp = "With a gap."\n', "ours.toml")
    assert list(scheme.by_label) == list(preset("timeml").by_label)
    assert keys_of(scheme) == keys_of(preset("timeml"))


def test_a_setting_of_pairs_lists_them_and_one_kind_can_differ():
    policy = read_scheme('[pairs]\nsentences = "all"\n[pairs.event-time]\nsentences = 0\n', "ours.toml").pairs
    assert policy.chooser is Chooser.LIST and list(policy.rules) == list(Ends)
    assert (policy.rules[Ends.EVENT_EVENT].sentences, policy.rules[Ends.EVENT_TIME].sentences) == (None, 0)


@pytest.mark.parametrize(
    "table", ["story.tml\te1\te2\n", "Document,Source,Target\nstory,e1,e2\n", "# ours\nstory e1 e2 b\n\n"]
)
def test_a_table_takes_the_place_of_the_rules(tmp_path, table):
    (tmp_path / "ours.toml").write_text('extends = "dense"\n[pairs]\ntable = "pairs.txt"\n')
    (tmp_path / "pairs.txt").write_text(table)
    policy = load_scheme(tmp_path / "ours.toml").pairs
    assert (policy.table, policy.rules) == ({"story": (("e1", "e2"),)}, {})


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('\nextends = "matres', 2, "not valid TOML"),
        ("extends = “matres”\n", 1, "straight double quotes"),
        ('# ours\nextends = "mattress"\n', 2, "no preset “mattress”"),
        ("[pairs]\n\nsentence = 2\n", 3, "Did you mean `sentences`?"),
        ("sentences = 2\n", 1, "another heading"),
        ("[pairs]\nsentences = -1\n", 2, "a whole number"),
        ("[pairs]\nsentences = true\n", 2, "a whole number"),
        ('[pairs]\nimplied = "guess"\n', 2, "'fill' or 'ask'"),
        ('[pairs]\nkinds = [\n  "event-event",\n  "verbs",\n]\n', 2, "cannot be 'verbs'"),
        ('[pairs]\nchoose = "model"\nsentences = 1\n', 2, "only with choose"),
        ('extends = "matres"\n[pairs.event-time]\nsentences = 0\n', 2, "not among the `kinds`"),
        ('[pairs]\ntable = "absent.tsv"\n', 2, "cannot be read"),
        ('[pairs]\ntable = "absent.tsv"\nsentences = 1\n', 3, "would do nothing"),
        ('guidelines = "absent.md"\n', 1, "cannot be read"),
        ('pairs = "all"\n', 1, "`pairs` cannot be 'all'"),
        ('[relations.APART]\nhelp = "x"\nmeans = ["b", "bi"]\n', 3, "order of the two starts and ends"),
        ('[relations.NEAR]\nmeans = ["b", "near"]\n', 2, "“near” is not one of Allen's"),
        ("[relations.NEAR]\nmeans = []\n", 2, "at least one"),
        ('[relations.NEAR]\nmeans = "b"\n', 2, "a list of Allen's"),
        ('\n[relations.NEAR]\nhelp = "x"\n', 2, "has no meaning"),
        ('[relations."A B"]\nmeans = ["b"]\n', 1, "cannot be a label's name"),
        ('[relations.NONE]\nmeans = ["b"]\n', 1, "reserved"),
        ('[relations.SOONER]\nmeans = ["b"]\n', 1, "means the same as BEFORE"),
        ('[relations.before]\nmeans = ["b", "m"]\n', 1, "two labels are called"),
        ('[relations.BEFORE]\nkey = "U"\n', 2, "not a free key"),
        ('[relations.BEFORE]\nkey = "Z"\n[relations.AFTER]\nkey = "z"\n', 4, "BEFORE has the key Z"),
        ('[relations.BEFORE]\nconverse = "INCLUDES"\n', 2, "does not mean the converse"),
        ('[relations.BEFORE]\npicture = "d"\n', 2, "picture"),
        ('labels = ["BEFORE"]\n[relations.AFTER]\nkey = "9"\n', 2, "not among the `labels`"),
        ("\nlabels = []\n", 2, "at least one label"),
        ('[attributes.EVENT]\ntense = ["long ago"]\n', 2, "`tense` already"),
        ("[attributes.EVENT]\nmood = []\n", 2, "needs values"),
        ('[attributes.EVENT]\n"a b" = "text"\n', 2, "attribute's name"),
        ('[attributes.SIGNAL]\nmood = "text"\n', 1, "under EVENT or TIMEX3"),
        ("#" * 50_001, None, "50,000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_file_is_refused_with_its_line_and_cause(tmp_path, text, line, cause):
    (tmp_path / "ours.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as caught:
        load_scheme(tmp_path / "ours.toml")
    assert cause in caught.value.problem
    assert (caught.value.path, caught.value.line) == (str(tmp_path / "ours.toml"), line)


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(InputError, match="timeml, timeline, matres, dense, tempeval, thyme"):
        load_scheme("mattress")


@pytest.mark.parametrize("label", ["A/B(b,bi)", "A/B(m,b)", "A/B()", "A/B(x)", "A/A(b)", "A B(b)", "<b>(b)"])
def test_a_label_that_is_not_spelled_as_we_spell_it_is_unknown(label):
    assert label not in MEANINGS and MEANINGS.get(label) is None and inverse(label) == label


def test_a_story_whose_name_was_made_harmless_for_a_spreadsheet_reads_back():
    (row,) = read_rows("'-1\te1\te2\tb\n", "pairs.tsv")
    assert (row.story, row.relation) == ("-1", "BEFORE")
