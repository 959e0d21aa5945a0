"""Reading inline TimeML. A defect becomes a warning, and nothing in the file is changed or dropped."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from annotator.errors import InputError
from annotator.formats.timeml.date_writer import unknown_date
from annotator.formats.timeml.provenance import (
    ATTRIBUTES_PREFIX,
    COMMENT_PREFIX,
    MARKABLES_PREFIX,
    PLACEHOLDERS_PREFIX,
    Placeholders,
    attributes_in,
    from_comment,
    placeholders_in,
    with_markable_origins,
    with_origin,
    with_own_attributes,
)
from annotator.formats.timeml.scanner import MAX_TEXT_CHARACTERS, scan
from annotator.timeml.dialect import SOURCE_ATTRIBUTES, TARGET_ATTRIBUTES, detect_dialect, fresh_ids
from annotator.timeml.document import NO_DATE, Defect, Document, Mention
from annotator.timeml.labels import REL_TYPES
from annotator.timeml.links import Link
from annotator.timeml.markables import Kind, Markable
from annotator.timeml.markup import COMMENT, Element, Markup

_STAND_OFF = {
    "TARSQI_TAGS": "TARSQI (.ttk)",
    "MARKABLES": "CAT (Content Annotation Tool)",
    "ANNOTATIONSET": "GATE",
    "XMI": "UIMA XMI",
}
_DAMAGED = "This tlinker comment is damaged. It is kept but ignored."
_IGNORED = "The link is kept but ignored."


def read_document(content: bytes, name: str, *, path: str | None = None) -> Document:
    """Read a file's bytes. `path` is what errors call the file, if that is not its `name`.

    Raises:
        InputError: it is not well-formed inline TimeML.
    """
    markup = scan(content, path or name)
    _refuse_other_formats(markup, path or name)
    reader = _Reader(markup, path or name)
    reader.read_mentions()
    placeholders = reader.take_placeholders()
    reader.read_links()
    reader.check_other_links()
    creation_time = reader.creation_time()
    mentions = sorted(reader.mentions.values(), key=lambda mention: (mention.start, -mention.end))
    markables = reader.markables()
    return Document(
        name=name,
        content=content,
        markup=markup,
        mentions={mention.id: mention for mention in mentions},
        links=reader.links,
        link_elements=reader.link_elements,
        creation_time=creation_time,
        warnings=tuple(sorted(reader.warnings, key=lambda warning: warning.line or 0)),
        markables=markables,
        tags=reader.tags,
        instances=reader.instances,
        former_ids=reader.former_ids,
        placeholders=placeholders,
    )


def _refuse_other_formats(markup: Markup, path: str) -> None:
    for element, tool in _STAND_OFF.items():
        if markup.named(element):
            raise InputError(path, f"this is stand-off annotation from {tool}. Export it as inline TimeML.")
    if not any(markup.named(name) for name in ("TIMEML", "TEMPEVAL", "EVENT", "TIMEX3")):
        if markup.named("TIMEX2"):
            raise InputError(
                path, "this is TIMEX2 annotation, which is not read. Convert it to TimeML's TIMEX3 first."
            )
        raise InputError(path, "this XML is not TimeML: it has no TimeML, EVENT or TIMEX3 element.")


def _value(element: Element, *names: str) -> str:
    for name in names:
        if value := element.attributes.get(name, "").strip():
            return value
    return ""


def written_type(tlink: Element) -> str:
    """Return a TLINK's relType in capitals, or nothing if it has none."""
    return _value(tlink, "relType").upper()


def unknown_type(tlink: Element) -> Defect:
    """Return the warning for a TLINK whose relType is not TimeML's."""
    written = written_type(tlink)
    problem = f"has the unknown relType {written}" if written else "has no relType"
    return Defect(
        tlink.line, f"{_tlink_name(tlink)} {problem}. {_IGNORED} Give it a TimeML relation, or delete it."
    )


def _tlink_name(tlink: Element) -> str:
    return f"TLINK {lid}" if (lid := _value(tlink, "lid")) else "This TLINK"


class _Reader:
    def __init__(self, markup: Markup, path: str) -> None:
        self.markup, self.path = markup, path
        self.covered = 0
        self.mentions: dict[str, Mention] = {}
        self.tags: dict[str, Element] = {}
        self.instances: dict[str, Element] = {}
        self.first_instances: dict[str, str] = {}
        self.former_ids: dict[str, str] = {}
        self.links: dict[str, Link] = {}
        self.link_elements: dict[str, Element] = {}
        self.warnings: list[Defect] = []

    def warn(self, element: Element | None, message: str) -> None:
        self.warnings.append(Defect(element.line if element else None, message))

    def read_mentions(self) -> None:
        placeholder = unknown_date(self.markup)
        for time, element in self._identified("TIMEX3", "tid"):
            if element is not placeholder:
                self._add(time, Kind.TIME, element, element.attributes)
        if older_times := self.markup.named("TIMEX2"):
            self.warn(
                older_times[0], "TIMEX2 tags are kept but ignored. Convert them to TIMEX3 to link them."
            )
        events = dict(self._identified("EVENT", "eid"))
        instances = dict(self._identified("MAKEINSTANCE", "eiid"))
        for instance, element in instances.items():
            event = _value(element, "eventID", "eid")
            if event in events:
                if instance not in self.mentions:
                    self.instances[instance] = element
                self._add(instance, Kind.EVENT, events[event], events[event].attributes | element.attributes)
                self.first_instances.setdefault(event, instance)
            else:
                self.warn(
                    element,
                    f"MAKEINSTANCE {instance} points at the event {event or '(none)'}, which this file does "
                    "not define. Links to it are ignored.",
                )
        named = {_value(element, "eventID") for element in instances.values()}
        if bare := {event: element for event, element in events.items() if event not in named}:
            self._add_bare_events(bare)

    def _add_bare_events(self, events: dict[str, Element]) -> None:
        names_events = detect_dialect(self.markup).names_events
        fresh = fresh_ids(self.markup, "ei")
        for event, element in events.items():
            own = _value(element, "eiid") or (event if names_events else "")
            identifier = own or next(fresh)
            if event in self.first_instances:
                # Its MAKEINSTANCE says `eid` for `eventID`, and old logs know it by the id of a bare event.
                if identifier not in self.mentions:
                    self.former_ids[identifier] = self.first_instances[event]
                continue
            self.first_instances[event] = identifier
            self._add(identifier, Kind.EVENT, element, element.attributes, declared=bool(own))
            if not own and self.markup.named("MAKEINSTANCE"):
                self.warn(element, f"EVENT {event} has no MAKEINSTANCE. One is added if you link it.")

    def _identified(self, name: str, attribute: str) -> Iterator[tuple[str, Element]]:
        seen = set()
        for element in self.markup.named(name):
            identifier = _value(element, attribute)
            if not identifier:
                self.warn(element, f"This {name} has no {attribute}, so it cannot be linked. Give it one.")
            elif identifier in seen:
                self.warn(element, f"{name} {identifier} is defined twice. Links go to the first.")
            else:
                seen.add(identifier)
                yield identifier, element

    def _add(
        self, identifier: str, kind: Kind, element: Element, attributes: dict[str, str], declared: bool = True
    ) -> None:
        if identifier in self.mentions:
            self.warn(element, f"The id {identifier} is defined twice. Links go to the first.")
            return
        self.covered += element.end - element.start
        if self.covered > MAX_TEXT_CHARACTERS:
            problem = f"its events and times together cover more than {MAX_TEXT_CHARACTERS:,} characters."
            raise InputError(self.path, f"{problem} Check where their tags end.", line=element.line)
        text = " ".join(self.markup.text[element.start : element.end].split())
        if not text and kind is Kind.EVENT:
            self.warn(element, f"EVENT {_value(element, 'eid')} covers no text. It is shown by its id.")
        self.tags[identifier] = element
        self.mentions[identifier] = Mention(
            identifier, kind, element.start, element.end, text, attributes, declared
        )

    def take_placeholders(self) -> Placeholders:
        """Take the values that nobody gave out of the mentions, so that nothing can mistake them for answers."""
        placeholders: dict[str, Mapping[str, str]] = {}
        for element in self.markup.named(COMMENT):
            if element.attributes["text"].lstrip().startswith(PLACEHOLDERS_PREFIX):
                try:
                    placeholders |= placeholders_in(element.attributes["text"], self.mentions)
                except (ValueError, RecursionError):
                    self.warn(element, _DAMAGED)
        for key, own in placeholders.items():
            given = {name: value for name, value in self.mentions[key].attributes.items() if name not in own}
            self.mentions[key] = replace(self.mentions[key], attributes=given)
        return placeholders

    def markables(self) -> dict[str, Markable]:
        found = {
            key: Markable(mention.kind, mention.start, mention.end, mention.attributes)
            for key, mention in self.mentions.items()
        }
        for element in self.markup.named("SIGNAL"):
            if (key := _value(element, "sid")) and key not in found:
                found[key] = Markable(Kind.SIGNAL, element.start, element.end, element.attributes)
                self.tags[key] = element
        for element in self.markup.named(COMMENT):
            if element.attributes["text"].lstrip().startswith(MARKABLES_PREFIX):
                try:
                    found = with_markable_origins(found, element.attributes["text"])
                except (ValueError, RecursionError):
                    self.warn(element, _DAMAGED)
            elif element.attributes["text"].lstrip().startswith(ATTRIBUTES_PREFIX):
                self._read_own_attributes(element, found)
        return dict(sorted(found.items(), key=lambda item: (item[1].start, -item[1].end)))

    def _read_own_attributes(self, comment: Element, markables: dict[str, Markable]) -> None:
        record = attributes_in(comment.attributes["text"])
        if record is None:
            self.warn(comment, _DAMAGED)
        for key, given in (record or {}).items():
            if key in self.mentions:
                markables[key] = with_own_attributes(markables[key], given)
            else:
                problem = (
                    f"This tlinker comment gives attributes to {key!r}, which this file does not define."
                )
                self.warn(comment, f"{problem} They are ignored, and dropped if you edit such attributes.")

    def read_links(self) -> None:
        for element in self.markup.elements:
            if element.name == "TLINK":
                link = self._tlink(element)
            elif element.name == COMMENT and element.attributes["text"].lstrip().startswith(COMMENT_PREFIX):
                try:
                    link = from_comment(element.attributes["text"])
                except (ValueError, RecursionError):
                    self.warn(element, _DAMAGED)
                    continue
                link = replace(link, source=self._resolve(link.source), target=self._resolve(link.target))
                self._check_ends(element, "This answer", link)
            else:
                continue
            # Stored edits name links by this key, so it must not depend on what else a reader recognises.
            key = f"@{element.first_byte}"
            self.links[key], self.link_elements[key] = link, element

    def _tlink(self, element: Element) -> Link:
        source = self._resolve(_value(element, *SOURCE_ATTRIBUTES))
        target = self._resolve(_value(element, *TARGET_ATTRIBUTES))
        link = Link(source, written_type(element), target, id=_value(element, "lid") or None)
        self._check_ends(element, _tlink_name(element), link)
        if link.relation not in REL_TYPES:
            self.warnings.append(unknown_type(element))
        return with_origin(link, element.attributes.get("origin", ""))

    def _resolve(self, reference: str) -> str:
        return reference if reference in self.mentions else self.first_instances.get(reference, reference)

    def _check_ends(self, element: Element, name: str, link: Link) -> None:
        if not link.source or not link.target:
            missing = "target" if link.source else "source"
            self.warn(
                element, f"{name} has no {missing}. {_IGNORED} Add the missing end, or delete the link."
            )
        elif link.source not in self.mentions or link.target not in self.mentions:
            end = link.target if link.source in self.mentions else link.source
            self.warn(
                element,
                f"{name} points at {end}, which this file does not define. {_IGNORED} "
                f"Define {end}, or delete the link.",
            )
        elif link.source == link.target:
            self.warn(
                element, f"{name} links {link.source} to itself. {_IGNORED} Correct an end, or delete it."
            )

    def check_other_links(self) -> None:
        for element in (*self.markup.named("SLINK"), *self.markup.named("ALINK")):
            for attribute in ("eventInstanceID", "subordinatedEventInstance", "relatedToEventInstance"):
                end = _value(element, attribute)
                if end and self._resolve(end) not in self.mentions:
                    name = f"{element.name} {_value(element, 'lid')}".strip()
                    self.warn(
                        element, f"{name} points at {end}, which this file does not define. It is kept."
                    )

    def creation_time(self) -> Mention | None:
        times = [time for time in self.markup.named("TIMEX3") if _value(time, "tid") in self.mentions]
        candidates = [
            *(time for time in times if _value(time, "functionInDocument").upper() == "CREATION_TIME"),
            *(time for time in times if _value(time, "functionInDocument").upper() == "PUBLICATION_TIME"),
            *(time for time in times if time.inside("DCT", "DATE_TIME", "DATETIME")),
        ]
        if candidates:
            return self.mentions[_value(candidates[0], "tid")]
        self.warnings.append(NO_DATE)
        return None
