"""Grades as pure functions of a scheme and the scores. Importing a rule's module registers it."""

from grading.rules import thresholds, lines, manual, timing  # noqa: F401, I001 (the menu's order)
