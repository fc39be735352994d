"""A Jupyter notebook's cells, with the outputs that were saved in it."""

import json
from collections.abc import Iterator
from typing import Any

from review.reading import blocks
from review.reading.blocks import Block
from scoring.messages import Message, Refused

# Colouring is slow, so code past this much is shown plain.
MOST_COLOURED = 40_000
MOST_TEXT = 300_000
MOST_CELLS = 1000
DAMAGED = Message("The notebook is damaged or cut short. Download it again as .ipynb.")


def read_notebook(text: str) -> tuple[list[Block], bool]:
    """The blocks, and whether some had to be left out."""
    try:
        notebook = json.loads(text)
        kernel = notebook.get("metadata", {}).get("kernelspec", {})
        in_r = kernel.get("name") == "ir" or kernel.get("language") == "R"
        found: list[Block] = []
        length = 0
        for number, cell in enumerate(notebook["cells"]):
            source = _text(cell["source"])
            length += len(source)
            if length > MOST_TEXT or number >= MOST_CELLS:
                return found, True
            language = None if length > MOST_COLOURED else "r" if in_r else "python"
            found += _cell(cell, source, language)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Refused(DAMAGED) from error
    return found, False


def _text(lines: str | list[str]) -> str:
    # JSON can spell half of a surrogate pair, which no page can hold.
    return "".join(lines).encode(errors="replace").decode()


def _cell(cell: dict[str, Any], source: str, language: str | None) -> Iterator[Block]:
    if source.strip() and cell["cell_type"] == "markdown":
        yield blocks.markdown(source)
    elif source.strip():
        yield blocks.code(source, language if cell["cell_type"] == "code" else None)
    for pasted in cell.get("attachments", {}).values():
        yield from _display(pasted)
    printed = ""
    for result in cell.get("outputs", []):
        if "data" not in result:
            printed += _text(result.get("text") or "\n".join(result.get("traceback", [])))
            continue
        if printed:
            yield blocks.output(printed)
        printed = ""
        yield from _display(result["data"])
    if printed:
        yield blocks.output(printed)


def _display(data: dict[str, Any]) -> Iterator[Block]:
    """The richest of an output's forms that is safe to show."""
    table = _text(data.get("text/html", ""))
    if bitmap := next((one for one in ("image/png", "image/jpeg") if one in data), None):
        yield blocks.image(bitmap, _text(data[bitmap]))
    elif "<table" in table and len(table) <= MOST_TEXT:
        yield blocks.html(table)
    elif "text/plain" in data:
        yield blocks.output(_text(data["text/plain"]))
