"""Attachments as teams hand them in. Each also tries to set `window.ran` in its reader's page."""

import base64
import json
import struct
import zlib

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
MARKDOWN = f"""# Our method

We fit **ridge** regression, with $\\lambda = 0.1$ chosen by cross-validation.

| Model | Error |
|---|---|
| Ridge | 1.25 |

[more](javascript:window.ran=1) ![figure](/c/houses/solution) {SCRIPT}
""".encode()
SOURCE = (
    f'import numpy as np\n\n\ndef fit(x):  # {SCRIPT}\n    return np.mean(x) * 2, "é"\n'.encode()
)


def png(size=40):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", size, size, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + bytes(range(size))) * size)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


def notebook():
    shown = [
        {"image/png": base64.b64encode(png()).decode() + "\n"},
        {"image/png": '" onerror="window.ran = 1'},
        {"text/html": [f"<table><tr><td style='position:fixed' id=marks>0.93{SCRIPT}</table>"]},
        {"application/javascript": "window.ran = 1", "text/plain": ["<Javascript object>"]},
        {"image/svg+xml": "<svg onload='window.ran = 1'/>", "text/plain": "<Figure>"},
    ]
    outputs = [
        {"output_type": "stream", "text": ["10%\r100%\n", "half a pair: \ud800\n"]},
        *({"output_type": "display_data", "data": data} for data in shown),
        {"output_type": "error", "traceback": ["\x1b[0;31mValueError\x1b[0m", SCRIPT]},
    ]
    cells = [
        {"cell_type": "markdown", "source": MARKDOWN.decode().splitlines(keepends=True)},
        {"cell_type": "code", "source": SOURCE.decode(), "outputs": outputs},
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}).encode()


def pdf(text="Our report"):
    drawing = f"BT /F1 24 Tf 72 700 Td ({text}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R/OpenAction<</S/JavaScript/JS(app.alert\\(1\\))>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
    ]
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 5\n0000000000 65535 f \n{places}{end}".encode()
