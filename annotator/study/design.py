"""What a researcher decides about a study."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotator.errors import InputError, StudyError
from annotator.markers.items import Item, read_items, with_one_gap
from annotator.markers.pairs import MARKERS
from annotator.timeml.wording import count

PER_MARKER = 5
MOST_ITEMS, MOST_CHECKS = 1000, 5
DEFAULT_SOURCE = "model-written sentences in the manner of financial news"
_DEFAULT_ITEMS = Path(__file__).with_name("default_items.tsv")

CONSENT = """\
This research study asks how people choose words such as *before* and *while*. You will read some sentences and \
pick the word that is missing from each. It takes about ten minutes.

We record your choices, how long each takes, and your answers to a few questions about you. If a recruiting site \
sent you here, we record the ID that it gave you. We do not record your name or your IP address. A cookie \
remembers your place. Results may be published, without anything that identifies you.

Taking part is voluntary. You can withdraw on any page, which deletes your data.

By going on, you confirm that you are 18 or older and agree to take part."""
INSTRUCTIONS = """\
Each sentence has one word missing. Choose the word that you think the writer used, from the eight on offer.

Often more than one would fit: pick the one that sounds most natural. You cannot go back to an earlier sentence."""
PRACTICE = "We waited under the bridge ____ the rain stopped."
NATIVE_LANGUAGE = "Native language"
PROLIFIC_RULE = (
    "In a study of five minutes or more, Prolific allows a rejection only after two failed attention checks."
)
QUESTIONNAIRE = """\
Age: 18–24 | 25–34 | 35–44 | 45–54 | 55–64 | 65 or older
Gender: Woman | Man | Another
Have you studied linguistics?: Yes | No"""


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    options: tuple[str, ...]
    """A question with no options takes a free answer."""


@dataclass(frozen=True, slots=True)
class Design:
    """A design holds a study's items, and everything else that its participants see."""

    items: tuple[Item, ...]
    source: str
    """This tells the report where the items came from."""
    title: str = "Which word is missing?"
    consent: str = CONSENT
    instructions: str = INSTRUCTIONS
    """The consent and the instructions are in Markdown."""
    contact: str = ""
    practice: str = PRACTICE
    questionnaire: str = QUESTIONNAIRE
    """A question on each line. Native language is always asked, before these."""
    checks: int = 0
    id_parameter: str = "PROLIFIC_PID"
    completion_code: str = ""
    completion_url: str = ""
    is_open: bool = True

    @property
    def consent_record(self) -> str:
        """The text of the consent page, as it is stored for each participant who agrees to it."""
        return f"{self.consent}\n\nContact: {self.contact}" if self.contact else self.consent

    @property
    def task(self) -> tuple[dict[str, str], int]:
        """The part of the design that answers depend on: each item's sentence, and the number of checks."""
        return {item.id: item.text for item in self.items}, self.checks

    @property
    def questions(self) -> list[Question]:
        """A line's options follow a colon, with bars between them."""
        questions = []
        for line in filter(None, map(str.strip, self.questionnaire.splitlines())):
            opening, bar, others = line.partition("|")
            # An option can hold a colon of its own, as 9:30 does.
            separator = ": " if ": " in opening else ":"
            text, colon, first = opening.rpartition(separator) if bar else (line, ":", "")
            if not colon or not text.strip():
                raise StudyError(
                    f"“{line}” has options but no question. Write it as “Question: one | another”."
                )
            options = filter(None, map(str.strip, [first, *others.split("|")]))
            questions.append(Question(text.strip(), tuple(dict.fromkeys(options))))
        return questions

    @property
    def asked(self) -> list[str]:
        """The questions under which a participant's answers are stored."""
        return [NATIVE_LANGUAGE, *(question.text for question in self.questions)]

    def check(self) -> None:
        """Raise a StudyError if the study could not be run like this."""
        check_items(self.items)
        for name in ("title", "consent", "instructions"):
            if not getattr(self, name).strip():
                raise StudyError(f"The {name} cannot be empty.")
        try:
            with_one_gap(self.practice)
        except ValueError as error:
            raise StudyError(f"The practice item cannot be used. {error}") from error
        if repeated := _repeated(self.asked):
            raise StudyError(f"The questionnaire asks “{repeated}” twice. {NATIVE_LANGUAGE} is always asked.")
        if not 0 <= self.checks <= MOST_CHECKS:
            raise StudyError(f"A study can have from 0 to {MOST_CHECKS} attention checks.")
        if not re.fullmatch(r"[\w.-]+", self.id_parameter):
            raise StudyError("The ID's parameter must be one word, such as PROLIFIC_PID.")
        if self.completion_url and not re.fullmatch(r"https?://\S+", self.completion_url):
            raise StudyError("The completion link must be an address that starts with https://.")

    def cautions(self) -> list[str]:
        """List what the researcher may not have meant."""
        golds = Counter(item.gold for item in self.items)
        notes = []
        if golds[None]:
            notes.append(f"No gold marker is given for {count(golds[None], 'item')}.")
        elif any(golds[marker] != PER_MARKER for marker in MARKERS):
            counts = ", ".join(f"{marker} {golds[marker]}" for marker in MARKERS)
            notes.append(f"The paper had {PER_MARKER} items for each marker. These have: {counts}.")
        if self.checks == 1 and (self.completion_code or self.completion_url):
            notes.append(f"{PROLIFIC_RULE} This study has one check.")
        if not self.contact and self.consent == CONSENT:
            notes.append(
                "The consent page does not say who runs the study. Add a contact before you recruit: under "
                "Wording in the app, or with `tlinker study create --update --contact`."
            )
        return notes

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Design":
        return cls(**{**record, "items": tuple(Item(**fields) for fields in record["items"])})


def check_items(items: Sequence[Item]) -> None:
    if not 1 <= len(items) <= MOST_ITEMS:
        raise StudyError(f"A study needs from 1 to {MOST_ITEMS:,} items, and this has {len(items):,}.")
    if nameless := [item for item in items if not item.id]:
        raise StudyError(f"The item on line {nameless[0].line} has no id. Give it one.")
    if repeated := _repeated([item.id for item in items]):
        raise StudyError(f"Two items have the id “{repeated}”. Give each its own.")


def _repeated(names: Sequence[str]) -> str | None:
    return next((name for name, times in Counter(names).items() if times > 1), None)


def whole_table(content: bytes, path: str) -> tuple[Item, ...]:
    """Every item of a table, or an error that lists its faulty rows: a study is not run on part of its items."""
    rows = read_items(content, path)
    if errors := [str(row) for row in rows if isinstance(row, InputError)]:
        more = [f"... and {len(errors) - 10:,} more."] if len(errors) > 10 else []
        raise StudyError("\n".join([*errors[:10], *more]))
    items = tuple(row for row in rows if isinstance(row, Item))
    try:
        check_items(items)
    except StudyError as error:
        raise StudyError(f"{path}: {error}") from error
    return items


def default_items() -> tuple[Item, ...]:
    return whole_table(_DEFAULT_ITEMS.read_bytes(), _DEFAULT_ITEMS.name)
