"""Sentences kept apart from their values, so that each reader gets their own language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self


def gettext_noop(text: str) -> str:
    """Mark a string for the translation catalogue."""
    return text


@dataclass(frozen=True)
class Message:
    """`text` has %(name)s placeholders. A value may be another message.

    The catalogue takes the first argument of every `Message(...)` call, so keep it a literal.
    """

    text: str
    values: Mapping[str, "str | int | float | Message"] = field(default_factory=dict)

    def render(self, translate: Callable[[str], str] = str) -> str:
        values = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return translate(self.text) % values if values else translate(self.text)

    def __str__(self) -> str:
        return self.render()

    def to_json(self) -> dict[str, Any]:
        values = {
            name: value.to_json() if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return {"text": self.text, "values": values}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        values = {
            name: cls.from_json(value) if isinstance(value, dict) else value
            for name, value in stored["values"].items()
        }
        return cls(stored["text"], values)


class Refused(Exception):
    """Input that cannot be used, with every cause found."""

    def __init__(self, *messages: Message) -> None:
        super().__init__(*messages)
        self.messages = list(messages)

    def __str__(self) -> str:
        return " ".join(map(str, self.messages))
