"""A project's guidelines as every screen shows them."""

from functools import lru_cache

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@lru_cache(maxsize=4)
def guidelines_html(guidelines: str) -> str:
    """Render Markdown. HTML in it stays text, no picture is fetched, and a link opens in another tab."""
    rendered = str(_MARKDOWN.render(guidelines))
    return rendered.replace("<a href=", '<a target="_blank" rel="noopener noreferrer" href=')
