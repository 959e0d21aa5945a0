"""The correction screen's table of a document's links and implied answers."""

from annotator.correction.review import Review
from annotator.drawing.labels import searched_words
from annotator.protocol.link_view import Json, link_view, origin_words, other_link_view, phrase_for
from annotator.timeml.links import Link, Pair
from annotator.timeml.subordination import other_links

MOST_ROWS = 300


def link_table(review: Review, search: str) -> Json:
    document, words = review.document, search.casefold().split()

    def has_words(ends: Pair, *labels: str) -> bool:
        text = " ".join([*(searched_words(review, end) for end in ends), *ends, *labels]).casefold()
        return all(word in text for word in words)

    def matches(link: Link) -> bool:
        name = review.scheme.name_of(link.relation)
        return has_words(link.pair, link.id or "", name, phrase_for(review, link), origin_words(review, link))

    links = dict(review.graph.links)
    if review.sheet:
        # A file's inferred links may no longer follow. The sheet's always do.
        links = {
            key: link for key, link in links.items() if link.asserted or link.pair not in review.sheet.implied
        }
        links |= {f"implied {' '.join(pair)}": link for pair, link in review.sheet.implied.items()}
    found = [(key, link) for key, link in links.items() if not words or matches(link)]
    found.sort(key=lambda keyed: max(document.positions.get(end, -1) for end in keyed[1].pair))
    rows = [link_view(review, key, link) for key, link in found[:MOST_ROWS]]
    others = (other_link_view(review, other) for other in other_links(document))
    other_rows = [
        row
        for row in others
        if has_words((row["source"], row["target"]), row["id"] or "", row["phrase"], row["origin"])
    ]
    return {"total": len(found) + len(other_rows), "rows": [*rows, *other_rows][:MOST_ROWS]}
