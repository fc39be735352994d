"""What a data file is for, going by its name."""

import re

from competitions.models import DataFile

_TABLE = re.compile(r"(.+?)\.(?:(?:csv|tsv|txt)(?:\.gz|\.zip)?|xlsx|parquet)", re.IGNORECASE)
_STEMS = {
    DataFile.Role.SAMPLE: r".*(sample.?sub|submission|ejemplo).*",
    DataFile.Role.TRAIN: r"(.*[-_ .])?(train|training|entrenamiento)([-_ ]?(set|data|datos))?",
    DataFile.Role.TEST: r"(.*[-_ .])?(test|testing|prueba)([-_ ]?(set|data|datos))?",
}


def is_table(name: str) -> bool:
    return bool(_TABLE.fullmatch(name))


def role_by_name(name: str) -> DataFile.Role:
    if table := _TABLE.fullmatch(name):
        for role, stem in _STEMS.items():
            if re.fullmatch(stem, table[1], re.IGNORECASE):
                return role
    return DataFile.Role.OTHER
