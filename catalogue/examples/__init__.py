"""Ready-made competitions. Their words are in a file for each language, beside this one."""

from catalogue.examples import classic, simulated
from catalogue.examples.base import Example

EXAMPLES: dict[str, Example] = {one.name: one for one in (*simulated.EXAMPLES, *classic.EXAMPLES)}
