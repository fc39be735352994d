"""Names that say nothing of who is in a team, and read the same in every language."""

from collections.abc import Iterator, Sequence
from itertools import count

STARS = (
    *("Vega", "Altair", "Rigel", "Deneb", "Antares", "Capella", "Mira", "Polaris", "Spica"),
    *("Canopus", "Aldebaran", "Bellatrix", "Achernar", "Alcor", "Mizar", "Algol", "Electra"),
    *("Hadar", "Mintaka", "Saiph", "Nunki", "Shaula", "Alnair", "Merak", "Dubhe", "Hamal"),
)
CONSTELLATIONS = (
    *("Lyra", "Carina", "Draco", "Hydra", "Vela", "Auriga", "Pavo", "Tucana", "Dorado", "Ara"),
    *("Cygnus", "Aquila", "Corvus", "Lupus", "Norma", "Pictor", "Volans", "Fornax", "Grus"),
    *("Lacerta", "Columba", "Sagitta", "Lynx"),
)


def names_from(words: Sequence[str], start: int) -> Iterator[str]:
    """Vega, Altair, …, Vega 2, Altair 2, …"""
    for position in count(start):
        lap, index = divmod(position, len(words))
        yield f"{words[index]} {lap + 1}" if lap else words[index]
