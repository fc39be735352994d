"""An attachment as blocks that a page can show. No block holds anything that can run."""

from review.reading.blocks import Block
from review.reading.documents import Document, check_readable, open_document, pdf_bytes

__all__ = ["Block", "Document", "check_readable", "open_document", "pdf_bytes"]
