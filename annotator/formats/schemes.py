"""Reading a scheme: a preset, or a project's TOML file that extends one."""

import io
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from annotator.errors import InputError
from annotator.formats.encoding import to_text
from annotator.formats.pair_tables import pairs_by_story, read_rows
from annotator.formats.scheme_file import RuleSection, SchemeFile
from annotator.formats.scheme_labels import make_choices
from annotator.timeml.attributes import CHOICES, REFERENCES, Choices
from annotator.timeml.label_sets import LabelSet
from annotator.timeml.links import Pair
from annotator.timeml.markables import AXIS, OWN, Kind
from annotator.timeml.pairs import Chooser, Ends, PairPolicy, PairRule
from annotator.timeml.scheme import DEFAULT_SCHEME, PRESETS, Scheme

MOST_GUIDELINE_CHARACTERS = 200_000
_MOST_BYTES = 20_000_000
_PRESET_FOLDER = Path(__file__).parent / "presets"
_KINDS = {"EVENT": Kind.EVENT, "TIMEX3": Kind.TIME}
_ATTRIBUTE_NAME = re.compile(r"[^\W\d][\w-]{0,39}")
_RESERVED = {AXIS.removeprefix(OWN), *REFERENCES, "eid", "eiid", "tid", "eventID"}
_LIST_SETTINGS = {
    "kinds",
    "sentences",
    "events",
    "implied",
    "table",
    "event_event",
    "event_time",
    "time_time",
    "event_date",
}

Reader = Callable[[str], bytes]
"""A reader returns a file that a scheme names, or raises OSError."""


def load_scheme(name: str | Path) -> Scheme:
    """Return the preset with this name, or the scheme in this file. Dates count in it.

    Raises:
        InputError: there is no such scheme, or its file is faulty. The error names the line and the cause.
    """
    if isinstance(name, str) and name.lower() in PRESETS:
        return preset(name.lower())
    path = Path(name)
    try:
        content = _read(path)
    except OSError as error:
        problem = f"this is neither a preset ({', '.join(PRESETS)}) nor a scheme's file that can be read"
        raise InputError(str(name), f"{problem} ({error.strerror}).") from None
    return read_scheme(to_text(content), str(path), lambda other: _read(path.parent / other))


@cache
def preset(name: str) -> Scheme:
    """Return one of `PRESETS`."""
    default = Scheme(dates=True)
    if name == DEFAULT_SCHEME:
        return default
    file = SchemeFile((_PRESET_FOLDER / f"{name}.toml").read_text(encoding="utf-8"), name)
    return replace(_extend(default, file), definition=f'extends = "{name}"\n')


def read_scheme(text: str, path: str, read: Reader | None = None) -> Scheme:
    """Make the scheme that some TOML defines. Unless it has a `name`, it is called after the file at `path`.

    Without `read`, the guidelines and the table of pairs that it names are left for the caller to put in.
    """
    if not text.strip():
        raise InputError(
            path, 'this scheme\'s file is empty. Begin it with a line such as extends = "matres".'
        )
    text = _with_newlines(text)
    file = SchemeFile(text, path)
    sections = file.sections
    if sections.extends.lower() not in PRESETS:
        file.refuse(["extends"], f"there is no preset “{sections.extends}”. Use one of {', '.join(PRESETS)}.")
    base = preset(sections.extends.lower())
    if text == base.definition:
        return base
    scheme = replace(_extend(base, file), definition=text)
    if read and sections.guidelines is not None:
        guidelines = _named_file(file, ["guidelines"], sections.guidelines, read)
        if len(guidelines) > MOST_GUIDELINE_CHARACTERS:
            file.refuse(["guidelines"], f"guidelines may have {MOST_GUIDELINE_CHARACTERS:,} characters.")
        scheme = replace(scheme, guidelines=guidelines)
    if read and sections.pairs.table is not None:
        scheme = replace(scheme, pairs=replace(scheme.pairs, table=_table(file, sections.pairs.table, read)))
    return scheme


def _read(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(_MOST_BYTES + 1)


def _named_file(file: SchemeFile, place: list[str], name: str, read: Reader) -> str:
    try:
        content = read(name)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        file.refuse(
            place, f"“{name}” cannot be read ({cause}). It must be a file that comes with the scheme."
        )
    if len(content) > _MOST_BYTES:
        file.refuse(place, f"“{name}” is larger than {_MOST_BYTES // 1_000_000} MB.")
    return _with_newlines(to_text(content))


def _with_newlines(text: str) -> str:
    """A scheme is the same scheme whichever system saved its files."""
    return io.StringIO(text, newline=None).read()


def _table(file: SchemeFile, name: str, read: Reader) -> dict[str, tuple[Pair, ...]]:
    rows = []
    for row in read_rows(
        _named_file(file, ["pairs", "table"], name, read), str(Path(file.path).parent / name)
    ):
        if isinstance(row, InputError):
            raise row
        rows.append(row)
    if not rows:
        file.refuse(["pairs", "table"], f"“{name}” lists no pairs.")
    return pairs_by_story(rows)


def _extend(base: Scheme, file: SchemeFile) -> Scheme:
    sections = file.sections
    name = sections.name or Path(file.path).stem
    scheme = replace(
        base,
        name=name,
        description=sections.description or f"This project's own scheme, which extends {base.name}.",
        pairs=_policy(base.pairs, file),
        attributes=_attributes(base.attributes, file),
        **sections.model_dump(include={"tlinks", "measure", "layout"}, exclude_none=True),
    )
    if sections.relations or sections.labels is not None or scheme.tlinks != base.tlinks:
        return replace(scheme, algebra=LabelSet.of(name, make_choices(file, base, tlinks=scheme.tlinks)))
    return scheme


def _policy(base: PairPolicy, file: SchemeFile) -> PairPolicy:
    """Any setting that only a list of pairs can have makes the scheme list them."""
    section = file.sections.pairs
    given = sorted(section.model_fields_set & _LIST_SETTINGS)
    chooser = section.choose or (Chooser.LIST if given else base.chooser)
    if chooser is not Chooser.LIST:
        if given:
            problem = (
                f'`{given[0].replace("_", "-")}` applies only with choose = "list". Remove one of the two.'
            )
            file.refuse(["pairs", "choose"], problem)
        return PairPolicy(chooser=chooser)
    fill = base.fill_implied if section.implied is None else section.implied == "fill"
    if section.table is not None:
        if others := [name.replace("_", "-") for name in given if name not in ("table", "implied")]:
            file.refuse(["pairs", others[0]], f"a table lists the pairs, so `{others[0]}` would do nothing.")
        return PairPolicy(chooser=chooser, fill_implied=fill)
    kinds = section.kinds or list(base.rules or Ends)
    usual = next(iter(base.rules.values())) if len(base.rules) == 1 else PairRule()
    rules = {}
    for ends in Ends:
        own = getattr(section, ends.replace("-", "_"), RuleSection())
        if ends in kinds:
            rules[ends] = _overridden(_overridden(base.rules.get(ends, usual), section), own)
        elif own.model_fields_set:
            file.refuse(["pairs", ends], f"{ends} is not among the `kinds` of pair. Add it there.")
    return PairPolicy(chooser=chooser, rules=rules, fill_implied=fill)


def _overridden(rule: PairRule, section: RuleSection) -> PairRule:
    sentences = rule.sentences if section.sentences is None else section.sentences
    return PairRule(None if sentences == "all" else sentences, section.events or rule.events)


def _attributes(base: Mapping[Kind, Choices], file: SchemeFile) -> dict[Kind, Choices]:
    attributes = {kind: dict(own) for kind, own in base.items()}
    for tag, section in file.sections.attributes.items():
        for name, values in section.items():
            place = ["attributes", tag, name]
            if not _ATTRIBUTE_NAME.fullmatch(name):
                file.refuse(place, f"“{name}” cannot be an attribute's name. Use letters, digits, _ or -.")
            if name in CHOICES[_KINDS[tag]] or name in _RESERVED:
                file.refuse(place, f"{tag} has an attribute `{name}` already. Choose another name.")
            if isinstance(values, list) and not (
                values and all(value.strip() and value.isprintable() for value in values)
            ):
                file.refuse(place, f'`{name}` needs values that are not blank, or "text" for free text.')
            allowed = ("", *dict.fromkeys(map(str.strip, values))) if isinstance(values, list) else None
            attributes.setdefault(_KINDS[tag], {})[OWN + name] = allowed
    return dict(attributes)
