"""How large a table may be, and the refusal for each limit."""

from dataclasses import dataclass

from scoring.messages import Message, Refused

MB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    max_bytes: int = 250 * MB
    max_unpacked_bytes: int = 250 * MB
    max_rows: int = 5_000_000
    max_columns: int = 2_000
    max_cell_length: int = 10_000
    max_cells: int = 30_000_000
    max_workbook_bytes: int = 50 * MB  # unpacked; a workbook reads a hundred times slower than CSV

    def check_bytes(self, size: int) -> None:
        if size > self.max_bytes:
            raise Refused(
                Message(
                    "The file is larger than the limit of %(limit)s MB. Leave out the columns "
                    "that are not needed, or write fewer decimals.",
                    {"limit": megabytes(self.max_bytes)},
                )
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.max_unpacked_bytes:
            raise Refused(
                Message(
                    "Unpacked, the file is larger than the limit of %(limit)s MB. Leave out the "
                    "columns that are not needed, or write fewer decimals.",
                    {"limit": megabytes(self.max_unpacked_bytes)},
                )
            )

    def check_workbook(self, size: int) -> None:
        if size > (limit := min(self.max_workbook_bytes, self.max_unpacked_bytes)):
            raise Refused(
                Message(
                    "Unpacked, the workbook is larger than the limit of %(limit)s MB. Save it as "
                    "CSV instead.",
                    {"limit": megabytes(limit)},
                )
            )

    def check_shape(self, rows: int, columns: int) -> None:
        if rows > self.max_rows:
            raise Refused(
                Message(
                    "The file has more rows than the limit of %(limit)s. Check that it is the "
                    "right file.",
                    {"limit": self.max_rows},
                )
            )
        if columns > self.max_columns:
            raise Refused(
                Message(
                    "The file has more columns than the limit of %(limit)s. Check that each "
                    "record is on a row of its own.",
                    {"limit": self.max_columns},
                )
            )
        self.check_cells(rows * columns)

    def check_cells(self, cells: int) -> None:
        if cells > self.max_cells:
            raise Refused(
                Message(
                    "The file has more cells than the limit of %(limit)s. Leave out the columns "
                    "that are not needed.",
                    {"limit": self.max_cells},
                )
            )

    def check_cell(self, length: int) -> None:
        if length > self.max_cell_length:
            raise self.long_cell()

    def long_cell(self) -> Refused:
        return Refused(
            Message(
                "A cell is longer than the limit of %(limit)s characters. Check that each value "
                "has a cell of its own, and that no quotation mark is left open.",
                {"limit": self.max_cell_length},
            )
        )


def megabytes(size: int) -> str:
    return f"{size / MB:.4g}"


PREDICTION_LIMITS = Limits()
DATASET_LIMITS = Limits(
    max_bytes=500 * MB,
    max_unpacked_bytes=500 * MB,
    max_rows=20_000_000,
    max_columns=25_000,
    max_cell_length=1_000_000,
    max_cells=150_000_000,
    max_workbook_bytes=100 * MB,
)
