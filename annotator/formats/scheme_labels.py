"""Making a scheme's labels from those that it inherits and the `relations` of its file."""

from dataclasses import replace

from annotator.algebra import relations as allen
from annotator.algebra.points import point_form
from annotator.algebra.relations import Relation
from annotator.formats.scheme_file import RelationSection, SchemeFile
from annotator.timeml.label_sets import PHRASES, LabelChoice, typical_member
from annotator.timeml.labels import (
    ALLEN_NAMES,
    CANNOT_TELL,
    LABEL_NAME,
    MEANINGS,
    NON_ANSWERS,
    REL_TYPES,
    TEMPEVAL_TYPES,
    UNLABELLED,
    VAGUE,
    inverse,
    own_label,
)
from annotator.timeml.scheme import Scheme
from annotator.timeml.wording import exact_phrase

LABEL_KEYS = tuple("1234567890QWDOPACRVZ")
"""A label may have any of these keys. The correction screen uses the others."""
_SPELLINGS = ALLEN_NAMES | {"=": allen.EQUALS, "e": allen.EQUALS}


def make_choices(file: SchemeFile, base: Scheme, *, tlinks: bool) -> list[LabelChoice]:
    """Return the labels in the order of their buttons. A label that lacks its converse is given one."""
    sections, inherited = file.sections.relations, {choice.name: choice for choice in base.choices}
    names = list(
        dict.fromkeys([*inherited, *sections] if file.sections.labels is None else file.sections.labels)
    )
    for name in sections.keys() - names:
        file.refuse(
            ["relations", name], f"{name} is not among the `labels`. Add it there, or remove it here."
        )
    choices = [_choice(file, name, inherited.get(name)) for name in names]
    converses = _pair_converses(file, choices, base)
    _check_distinct(file, choices)
    return [
        replace(choice, key=key, label=_stored(choice, converses[choice.name], tlinks))
        for choice, key in zip(choices, _keys(file, choices), strict=True)
    ]


def _choice(file: SchemeFile, name: str, inherited: LabelChoice | None) -> LabelChoice:
    section = file.sections.relations.get(name, RelationSection())
    place = ["relations", name] if name in file.sections.relations else ["labels"]
    _check_name(file, place, name)
    if section.means is not None:
        meaning = _meaning(file, [*place, "means"], section.means)
    elif inherited or name == VAGUE:
        meaning = inherited.meaning if inherited else allen.ANYTHING
    else:
        file.refuse(
            place, f'{name} has no meaning. Under [relations.{name}], give it one like means = ["b", "m"].'
        )
    choice = inherited if inherited and inherited.meaning == meaning else _new(name, meaning, inherited)
    if section.picture is not None:
        if not _SPELLINGS.get(section.picture, 0) & meaning:
            file.refuse([*place, "picture"], f"the picture must be one of the relations that {name} means.")
        choice = replace(choice, picture=_SPELLINGS[section.picture])
    return replace(choice, **section.model_dump(include={"phrase", "help", "example"}, exclude_none=True))


def _new(name: str, meaning: Relation, namesake: LabelChoice | None = None) -> LabelChoice:
    is_vague = meaning == allen.ANYTHING
    return LabelChoice(
        name=name,
        label="",
        meaning=meaning,
        key=namesake.key if namesake else "",
        title=name.lower().replace("_", " "),
        phrase=namesake.phrase if namesake else PHRASES.get(CANNOT_TELL if is_vague else name, name),
        example=namesake.example if namesake and namesake.meaning & meaning else "",
        picture=allen.NOTHING if is_vague else typical_member(meaning),
    )


def _check_name(file: SchemeFile, place: list[str], name: str) -> None:
    if not LABEL_NAME.fullmatch(name):
        file.refuse(place, f"“{name}” cannot be a label's name. Use up to 40 letters, digits, _ or -.")
    if name.upper() in (*NON_ANSWERS, UNLABELLED):
        file.refuse(place, f"the name {name} is reserved. Choose another.")


def _meaning(file: SchemeFile, place: list[str], means: list[str] | str) -> Relation:
    if isinstance(means, str):
        return allen.ANYTHING
    known = " ".join(ALLEN_NAMES)
    if not means:
        file.refuse(place, f"a label must allow at least one of Allen's relations: {known}.")
    for member in means:
        if member.lower() not in _SPELLINGS:
            file.refuse(place, f"“{member}” is not one of Allen's relations, which are: {known}.")
    meaning = sum({_SPELLINGS[member.lower()] for member in means})
    try:
        point_form(meaning)
    except ValueError:
        file.refuse(
            place,
            f"“{' or '.join(means)}” cannot be said as an order of the two starts and ends, so tlinker cannot "
            "reason with it. Split it into two labels, or add the relations that lie between these.",
        )
    return meaning


def _pair_converses(file: SchemeFile, choices: list[LabelChoice], base: Scheme) -> dict[str, str]:
    """Return the name of each label's converse. A missing one is added to `choices`: the preset's, or a new one."""
    converses: dict[str, str] = {}
    for choice in list(choices):
        opposite = allen.converse(choice.meaning)
        wanted = file.sections.relations.get(choice.name, RelationSection()).converse
        found = next((other for other in (choice, *choices) if other.meaning == opposite), None)
        if wanted:
            place = ["relations", choice.name, "converse"]
            _check_name(file, place, wanted)
            if found.name != wanted if found else any(other.name == wanted for other in choices):
                file.refuse(place, f"{wanted} does not mean the converse of {choice.name}.")
        if found is None:
            is_inherited = not wanted and any(
                (old.name, old.meaning) == (choice.name, choice.meaning) for old in base.choices
            )
            found = next((old for old in base.choices if is_inherited and old.meaning == opposite), None)
            found = found or _converse_of(choice, wanted)
            choices.append(found)
        converses |= {choice.name: found.name, found.name: choice.name}
    return converses


def _converse_of(choice: LabelChoice, name: str | None) -> LabelChoice:
    made = _new(name or f"{choice.name[:36]}-INV", allen.converse(choice.meaning))
    phrase = made.phrase if name else exact_phrase(own_label(made.name, choice.name, made.meaning))
    return replace(made, phrase=phrase, help=f"B {choice.phrase} A.")


def _check_distinct(file: SchemeFile, choices: list[LabelChoice]) -> None:
    """Labels may share a meaning, as SIMULTANEOUS and IDENTITY do, only if it reads the same from both ends."""
    for at, choice in enumerate(choices):
        is_shareable = choice.meaning == allen.converse(choice.meaning) != allen.ANYTHING
        for other in choices[:at]:
            place = ["relations", choice.name if choice.name in file.sections.relations else other.name]
            if other.name.upper() == choice.name.upper():
                file.refuse(place, f"two labels are called {other.name}. Rename one.")
            if other.meaning == choice.meaning and not is_shareable:
                problem = f"{choice.name} means the same as {other.name}. List the ones to keep in `labels`."
                file.refuse(place, problem)
    if all(choice.meaning == allen.ANYTHING for choice in choices):
        file.refuse(["labels"], "a scheme needs at least one label that says something.")
    if len(choices) > len(LABEL_KEYS):
        file.refuse(["relations"], f"a scheme may have {len(LABEL_KEYS)} labels, converses included.")


def _keys(file: SchemeFile, choices: list[LabelChoice]) -> list[str]:
    """A key that the file gives comes first, then an inherited one, and then the first that is free."""
    owners: dict[str, str] = {}
    for name, section in file.sections.relations.items():
        if section.key is not None:
            key, place = str(section.key).upper(), ["relations", name, "key"]
            if key not in LABEL_KEYS:
                file.refuse(place, f"“{section.key}” is not a free key. Use one of {' '.join(LABEL_KEYS)}.")
            if owners.setdefault(key, name) != name:
                file.refuse(place, f"{owners[key]} has the key {key} already.")
    for choice in choices:
        if choice.key and choice.name not in owners.values():
            owners.setdefault(choice.key, choice.name)
    for choice in choices:
        if choice.name not in owners.values():
            owners[next(key for key in LABEL_KEYS if key not in owners)] = choice.name
    keys = {name: key for key, name in owners.items()}
    return [keys[choice.name] for choice in choices]


def _stored(choice: LabelChoice, converse: str, tlinks: bool) -> str:
    name, meaning = choice.name, choice.meaning
    if meaning == allen.ANYTHING:
        return VAGUE if tlinks else CANNOT_TELL
    if name in MEANINGS and name != VAGUE:
        is_timeml = MEANINGS[name] == meaning and name not in TEMPEVAL_TYPES
        mirrors = inverse(name) == converse or (MEANINGS[name] == meaning and converse == name)
        if mirrors and (is_timeml or (tlinks and name in REL_TYPES and MEANINGS[name] & meaning)):
            return name
    return own_label(name, converse, meaning)
