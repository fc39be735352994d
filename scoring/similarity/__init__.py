"""Which teams' predictions are closer than the rest of the class explains?

Scores play no part: different predictions often score the same.
"""

from scoring.similarity.evidence import Evidence
from scoring.similarity.pairs import Entry, Findings, Match, find_copies
from scoring.similarity.values import comparable, kind_of, right_answers

__all__ = [
    "Entry",
    "Evidence",
    "Findings",
    "Match",
    "comparable",
    "find_copies",
    "kind_of",
    "right_answers",
]
