"""One model-written story, with the same annotation in each tool's format."""

import json
from xml.sax.saxutils import quoteattr

from annotator.errors import InputError
from annotator.formats.sources import find_uploads
from annotator.formats.standoff.naming import NO_NAMING
from annotator.timeml.labels import label_name

TEXT = "Zoë 😊 left on Monday.\nThe café shut."
SPANS = [("left", "EVENT"), ("Monday", "TIMEX3"), ("shut", "EVENT")]
LINKS = [(0, "IS_INCLUDED", 1), (0, "BEFORE", 2)]
EXPECTED = (
    [("left", "event"), ("Monday", "time"), ("shut", "event")],
    [("left", "IS_INCLUDED", "Monday"), ("left", "BEFORE", "shut")],
)


def _spans(text, spans, codec):
    width = 2 if codec == "utf-16-le" else 4
    for number, (words, name) in enumerate(spans):
        start = text.index(words)
        first, last = (len(text[:at].encode(codec)) // width for at in (start, start + len(words)))
        yield number, words, name, first, last


def brat(text=TEXT, spans=SPANS, links=LINKS):
    lines = [
        f"T{at + 1}\t{name} {start} {end}\t{words}"
        for at, words, name, start, end in _spans(text, spans, "utf-32-le")
    ]
    lines += [f"R{at}\t{name} Arg1:T{a + 1} Arg2:T{b + 1}\t" for at, (a, name, b) in enumerate(links, 1)]
    return {"a.txt": text, "a.ann": "\n".join(lines) + "\n"}


def anafora(text=TEXT, spans=SPANS, links=LINKS):
    entities = "\n".join(
        f"<entity><id>{at}@e@a@gold</id><span>{start},{end}</span><type>{name}</type><properties/></entity>"
        for at, _, name, start, end in _spans(text, spans, "utf-32-le")
    )
    relations = "\n".join(
        f"<relation><id>{at}@r@a@gold</id><type>TLINK</type><properties><Source>{a}@e@a@gold</Source>"
        f"<Type>{name}</Type><Target>{b}@e@a@gold</Target></properties></relation>"
        for at, (a, name, b) in enumerate(links)
    )
    xml = f'<?xml version="1.0" encoding="UTF-8"?>\n<data><annotations>{entities}{relations}</annotations></data>'
    return {"a": text, "a.Temporal-Relation.gold.completed.xml": xml}


def xmi(text=TEXT, spans=SPANS, links=LINKS, more=""):
    elements = [
        f'<custom:Span xmi:id="{at + 10}" sofa="1" begin="{start}" end="{end}" label="{name}"/>'
        for at, _, name, start, end in _spans(text, spans, "utf-16-le")
    ]
    elements += [
        f'<custom:Relation xmi:id="{at}" sofa="1" Governor="{a + 10}" Dependent="{b + 10}" label="{name}"/>'
        for at, (a, name, b) in enumerate(links, 50)
    ]
    sofa = f'<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString={quoteattr(text)}/>'
    root = '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="cas" xmlns:custom="custom">'
    return {
        "a.xmi": "\n".join(
            ['<?xml version="1.0" encoding="UTF-8"?>', root, *elements, more, sofa, "</xmi:XMI>"]
        )
    }


def cat(text=TEXT, spans=SPANS, links=LINKS):
    words = [
        (line, word) for line, part in enumerate(text.replace(".", " .").split("\n")) for word in part.split()
    ]
    tokens = "\n".join(
        f'<token t_id="{at}" sentence="{line}">{word}</token>' for at, (line, word) in enumerate(words)
    )
    places = [word for _, word in words]
    markables = "".join(
        f'<{name} m_id="{at}"><token_anchor t_id="{places.index(word)}"/></{name}>'
        for at, (word, name) in enumerate(spans)
    )
    relations = "".join(
        f'<TLINK r_id="{at}" reltype="{name}"><source m_id="{a}"/><target m_id="{b}"/></TLINK>'
        for at, (a, name, b) in enumerate(links)
    )
    body = f"{tokens}<Markables>{markables}</Markables><Relations>{relations}</Relations>"
    return {"a.xml": f'<Document doc_name="a">\n{body}</Document>'}


def as_line(row):
    return {"a.jsonl": json.dumps(row, ensure_ascii=False) + "\n"}


def own_row(text=TEXT, spans=SPANS, links=LINKS):
    return {
        "id": "a",
        "text": text,
        "spans": [
            {"id": f"x{at}", "type": name, "start": start, "end": end}
            for at, _, name, start, end in _spans(text, spans, "utf-32-le")
        ],
        "links": [{"source": f"x{a}", "relation": name, "target": f"x{b}"} for a, name, b in links],
    }


def prodigy_row(text=TEXT, spans=SPANS, links=LINKS):
    found = [
        {"label": name, "start": start, "end": end}
        for _, _, name, start, end in _spans(text, spans, "utf-32-le")
    ]
    relations = [
        {"head": 0, "child": 0, "head_span": found[a], "child_span": found[b], "label": name}
        for a, name, b in links
    ]
    return {"text": text, "meta": {"id": "a"}, "spans": found, "relations": relations, "answer": "accept"}


def doccano_row(text=TEXT, spans=SPANS, links=LINKS):
    entities = [
        {"id": at, "label": name, "start_offset": start, "end_offset": end}
        for at, _, name, start, end in _spans(text, spans, "utf-16-le")
    ]
    relations = [{"from_id": a, "to_id": b, "type": name} for a, name, b in links]
    return {"id": "a", "text": text, "entities": entities, "relations": relations}


def label_studio_results(text=TEXT, spans=SPANS, links=LINKS, codec="utf-32-le"):
    regions = [
        {
            "id": f"r{at}x",
            "type": "labels",
            "value": {"start": start, "end": end, "text": words, "labels": [name]},
        }
        for at, words, name, start, end in _spans(text, spans, codec)
    ]
    return regions + [
        {"type": "relation", "from_id": f"r{a}x", "to_id": f"r{b}x", "direction": "right", "labels": [name]}
        for a, name, b in links
    ]


def label_studio(text=TEXT, spans=SPANS, links=LINKS):
    task = {
        "id": "a",
        "data": {"text": text},
        "annotations": [{"result": label_studio_results(text, spans, links)}],
    }
    return {"a.json": json.dumps([task], ensure_ascii=False, indent=1)}


TOOLS = {
    "brat": brat,
    "anafora": anafora,
    "xmi": xmi,
    "cat": cat,
    "own": lambda *given, **named: as_line(own_row(*given, **named)),
    "prodigy": lambda *given, **named: as_line(prodigy_row(*given, **named)),
    "doccano": lambda *given, **named: as_line(doccano_row(*given, **named)),
    "label_studio": label_studio,
}


def encoded(files, codec="utf-8"):
    return {
        name: content if isinstance(content, bytes) else content.encode(codec)
        for name, content in files.items()
    }


def upload(files, naming=NO_NAMING):
    return list(find_uploads(encoded(files).items(), naming))


def only(files, naming=NO_NAMING):
    """The one document that these files give."""
    (source,) = upload(files, naming)
    assert not isinstance(source, InputError), source
    return source


def refusal(files):
    (error,) = upload(files)
    assert type(error) is InputError
    return str(error)


def annotation(source):
    """The spans of the text and the links, each by its words."""
    document = source.read()
    start, _ = document.body
    words = {key: document.text[span.start : span.end] for key, span in document.markables.items()}
    return (
        [(words[key], span.kind) for key, span in document.markables.items() if span.start >= start],
        [
            (words[link.source], label_name(link.relation), words[link.target])
            for link in document.links.values()
        ],
    )


def losses(source):
    return {loss.name: number for loss, number in source.conversion.left_out.items()}
