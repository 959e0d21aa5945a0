"""SLINKs and ALINKs. They are shown and kept, and go only with an event that they join."""

from dataclasses import dataclass

from annotator.timeml.document import Document
from annotator.timeml.markup import Element

SOURCES = ("eventInstanceID", "eventID", "from")
TARGETS = ("subordinatedEventInstance", "subordinatedEvent", "relatedToEventInstance", "relatedToEvent", "to")


@dataclass(frozen=True, slots=True)
class OtherLink:
    element: Element
    source: str
    relation: str
    target: str
    gone: bool
    """Whether an event that it joins has been deleted."""

    @property
    def key(self) -> str:
        return f"@{self.element.first_byte}"


def other_links(document: Document) -> list[OtherLink]:
    source = document.source
    elements = [*source.markup.named("SLINK"), *source.markup.named("ALINK")]
    mentions = list(source.mentions.values()) if elements else []
    instances = {mention.attributes.get("eid", "").strip(): mention.id for mention in reversed(mentions)}

    def end(element: Element, names: tuple[str, ...]) -> str:
        written = next(filter(None, (element.attributes.get(name, "").strip() for name in names)), "")
        return written if written in source.mentions or not written else instances.get(written, written)

    links = []
    for element in elements:
        ends = end(element, SOURCES), end(element, TARGETS)
        gone = any(
            mention_id in source.mentions and mention_id not in document.mentions for mention_id in ends
        )
        links.append(OtherLink(element, ends[0], element.attributes.get("relType", ""), ends[1], gone))
    return links
