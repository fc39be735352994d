"""Numbers keep the decimal point, as in students' code and files, and as attributes need it."""

DECIMAL_SEPARATOR = "."
