"""The manual's pages, as Markdown that has been parsed."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.support.server import ROOT

DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])


class Block(NamedTuple):
    language: str
    code: str
    file: str | None  # where the paragraph before it ends with "`name.ext`:"


def tokens_of(path):
    return MarkdownIt("commonmark").enable("table").parse(path.read_text("utf-8"))


def blocks_of(name):
    found, paragraph = [], ""
    for token in tokens_of(DOCS / name):
        if token.type == "inline":
            paragraph = token.content
        elif token.type == "fence":
            named = re.search(r"`([\w/-]+\.\w+)`:$", paragraph)
            found.append(Block(token.info, token.content, named and named[1]))
            paragraph = ""
    return found


def links_of(path):
    inline = [child for token in tokens_of(path) for child in token.children or ()]
    targets = [token.attrGet("href") or token.attrGet("src") for token in inline]
    return [target for target in targets if target and not re.match(r"[a-z]+:", target)]


def anchors_of(path):
    """As GitHub makes them."""
    tokens = tokens_of(path)
    titles = [tokens[n + 1].content for n, one in enumerate(tokens) if one.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def table_of(name, heading):
    """The rows of the first table under that heading, by the names in code in their first cell."""
    section = (DOCS / name).read_text("utf-8").partition(f"\n## {heading}\n")[2]
    lines = re.search(r"(^\|.*\n)+", section, re.MULTILINE)[0].splitlines()[2:]
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return {key: cells for first, *cells in rows for key in re.findall(r"`(\w+)`", first)}
