"""Types for API input that both databases can store."""

from typing import Annotated

from ninja import Field

Text = Annotated[str, Field(max_length=100_000)]
Id = Annotated[int, Field(ge=1, le=2**63 - 1)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Number = Annotated[float, Field(allow_inf_nan=False)]
