import json
from html.parser import HTMLParser

import pytest

from review.reading import check_readable, open_document, pdf_bytes
from review.reading.documents import NOT_SHOWN, TOO_LARGE, TOO_LONG
from review.reading.notebooks import MOST_TEXT
from scoring.messages import Refused
from tests.review.samples import MARKDOWN, SCRIPT, SOURCE, notebook, pdf, png
from tests.scoring.support import zipped

PAGE = f"""<title>Knitted</title><style>body {{ display: none }}</style><h1 id=main>Results</h1>
{SCRIPT}<iframe src=/></iframe><form action=/sign-out/><button>Go</button></form>
<a href="javascript:1" hx-post="/sign-out/" data-pdf="/">a</a><a href="data:text/html,1">b</a>
<svg onload=1></svg><img src="data:image/svg+xml;base64,AAAA"><img src="https://example.org/a.png">
<meta http-equiv=refresh content=0><p class="alert" data-chart="1">Done</p>""".encode()


class Markup(HTMLParser):
    def __init__(self, document):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        for block in document.blocks:
            if block.kind != "image":
                self.feed(block.content)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, value in attributes if value}

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("report.md", MARKDOWN, "ridge"),
        ("model.py", SOURCE, "np.mean"),
        ("notes.txt", SCRIPT.encode(), "window.ran"),
        ("figure.svg", b"<svg onload='window.ran = 1'/>", "onload"),
        ("model.ipynb", notebook(), "0.93"),
        ("report.html", PAGE, "Results"),
        ("report.pdf.html", PAGE, "Done"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_only_inert_markup_is_left(name, content, words):
    found = Markup(open_document(name, content))
    assert words in found.text
    assert found.attributes <= {"class", "rel", "alt"}
    assert not found.tags & {"script", "style", "iframe", "form", "button", "svg", "meta"}


def test_a_notebook_shows_its_cells_and_outputs():
    document = open_document("model.ipynb.json", notebook())
    images = [block.content for block in document.blocks if block.kind == "image"]
    assert [address[:22] for address in images] == ["data:image/png;base64,", ""]
    text = Markup(document).text
    assert "100%\nhalf a pair: ?" in text
    assert "10%" not in text
    assert "<Figure>ValueError" in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_as_windows_saves_it(encoding):
    text = "# Regresión\n\nEl año pasado, la señal fue más débil.\n"
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert open_document("informe.md", saved) == open_document("informe.md", text.encode())


def test_a_zip_opens_on_its_report_and_hides_clutter():
    data = zipped({"w/a.py": SOURCE, "w/r.pdf": pdf(), "w/f.png": png(), "__MACOSX/w/._a.py": b"0"})
    document = open_document("work.zip", data, "no such file")
    assert (document.members, document.member) == (["w/a.py", "w/f.png", "w/r.pdf"], "w/r.pdf")
    assert document.pdf
    assert (pdf_bytes(data, "w/r.pdf"), pdf_bytes(data, "w/a.py")) == (pdf(), None)
    assert open_document("work.zip", data, "w/f.png").blocks[0].kind == "image"


def test_what_cannot_be_shown_says_so():
    assert open_document("report.docx", zipped({"a.xml": "<a/>"})).notice == NOT_SHOWN
    assert open_document("log.txt", b"line\n" * MOST_TEXT).notice == TOO_LONG
    assert open_document("big.zip", zipped({"big.txt": bytes(51 * 2**20)})).notice == TOO_LARGE
    cells = [{"cell_type": "code", "source": "1"}] * 1001
    assert open_document("a.ipynb", json.dumps({"cells": cells}).encode()).notice == TOO_LONG


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("report.md", b"", "empty"),
        ("report.pdf", pdf()[:200], "cut short"),
        ("report.pdf", b"<html>Sign in to download</html>", "not a PDF"),
        ("model.ipynb", notebook()[:-9], "damaged"),
        ("model.ipynb", b'{"cells": [{"source": 1}]}', "damaged"),
        ("model.ipynb", b"[" * 100_000, "damaged"),
        ("work.zip", zipped({"a.py": SOURCE})[:-30], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(Refused, match=f"{name}: .*{cause}"):
        check_readable(name, content)
