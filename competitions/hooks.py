"""Where the apps above this one plug in. Each registers from its AppConfig.ready()."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from django.dispatch import Signal
from django.utils.safestring import SafeString

from scoring.messages import Message

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from competitions.access import CompetitionAccess
    from competitions.models import Solution, Submission
    from competitions.selectors.boards import Board, Row
    from scoring.answer_key import AnswerKey
    from scoring.judge import Verdict


@dataclass(frozen=True)
class Tab:
    """`route` takes the competition's slug. Tabs for `staff` make the second row."""

    label: "StrOrPromise"
    route: str
    order: int
    staff: bool = False
    shown: Callable[["CompetitionAccess"], bool] = lambda access: True


@dataclass(frozen=True)
class Column:
    """One more column of a board, with a cell for each row's submission id."""

    heading: str
    cells: Mapping[int, SafeString]
    note: str = ""


@dataclass(frozen=True)
class Produced:
    """What came of running a code submission. With no `predictions`, it is rejected."""

    predictions: bytes | None = None
    train_predictions: bytes | None = None
    errors: Sequence[Message] = ()
    staff_notes: Sequence[Message] = ()
    charged: bool = True


@dataclass
class Sandbox:
    """Everything that runs users' code."""

    # Each raises a refusal: if code cannot run on this site, and if an upload is no program.
    require: Callable[[], None]
    check_upload: Callable[[str, int], None]
    produce: Callable[["Submission"], Produced]
    # A custom metric's verdict, and what staff alone are told.
    judge: Callable[["Solution", "AnswerKey", bytes], tuple["Verdict", Sequence[Message]]]


@dataclass
class Registry:
    tabs: list[Tab] = field(default_factory=list)
    # By place in the pages. Each takes the request, the access and that place's keywords.
    panels: defaultdict[str, list[Callable[..., str]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    columns: list[Callable[["CompetitionAccess", "Board", Sequence["Row"]], Column | None]] = field(
        default_factory=list
    )
    sandbox: Sandbox | None = None

    def guarded(self) -> Sandbox:
        assert self.sandbox, "The runs app registers the sandbox."
        return self.sandbox


registry = Registry()

# Sent inside the transaction, before the team `absorbed` is deleted: move its rows `into`.
teams_merging = Signal()
# Sent before `baseline` is removed. A receiver that still needs it raises ValidationError.
baseline_leaving = Signal()
