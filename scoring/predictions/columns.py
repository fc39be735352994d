"""Find the columns of a file that hold its predictions."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from scoring.answer_key import AnswerKey
from scoring.ids import NO_INTEGER, integers
from scoring.messages import Message, Refused
from scoring.metrics.base import GRADED
from scoring.predictions.rows import Located, check_copies, positions_named, wanted_header
from scoring.tables import Table, listing, name_key
from scoring.tables.layout import INDEX_NAME

# What R, tidymodels and people put before a class to name its column.
PREFIX = re.compile(
    r"(?i)(?:\.?(?:pred(?:iction)?|prob(?:a|ability|abilidad)?|p|class|clase|score)[\W_]"
    r"|(?:x|p|prob|class)(?=\d))(.+)"
)


class Chosen(NamedTuple):
    positions: list[int]
    per_class: bool = False  # one column for each class, in the order of the classes


def is_index(located: Located, place: int) -> bool:
    """Row names stand before the ids, under a name that pandas or R made up."""
    table, id_position, headerless = located
    if id_position is None or place > id_position or not INDEX_NAME.fullmatch(table.header[place]):
        return False
    if not table.header[place] and not headerless:
        return True
    numbers = integers(table.raw(place))
    if headerless or table.header[place] == "x":
        return bool(numbers[0] in (0, 1) and len(numbers) > 2 and (np.diff(numbers) == 1).all())
    return NO_INTEGER not in numbers and len(np.unique(numbers)) == len(numbers)


def class_columns(table: Table, free: list[int], key: AnswerKey) -> dict[int, int]:
    """The position for each class that has a column."""
    by_key = {name_key(name): code for code, name in enumerate(key.classes)}
    loose = by_key if len(by_key) == len(key.classes) else {}  # R turns spaces into points
    readings: list[dict[int, list[int]]] = [defaultdict(list), defaultdict(list)]
    for place in free:
        name = table.header[place]
        short = PREFIX.fullmatch(name.removeprefix(f"{key.target_columns[0]}_"))
        names = name, short[1] if short else name.removeprefix(f"{key.target_columns[0]}_")
        for reading, label in zip(readings, names, strict=True):
            code = key.label_codes.code(label)
            if code < 0 and not re.fullmatch(r"[\d\W]*", label):
                code = loose.get(name_key(label), -1)
            if code >= 0:
                reading[code].append(place)
    best = max(readings, key=len)
    for code, places in best.items():
        check_copies(table, places, key.classes[code])
    return {code: places[0] for code, places in best.items()}


def choose_classes(table: Table, free: list[int], key: AnswerKey) -> Chosen:
    found = class_columns(table, free, key)
    if missing := [name for code, name in enumerate(key.classes) if code not in found]:
        raise Refused(
            Message(
                "The file needs a column for each class, named after it, and lacks %(missing)s "
                "(%(count)s of %(total)s). Its columns are: %(names)s. Use "
                "pd.DataFrame(model.predict_proba(X), columns=model.classes_) in pandas, or "
                'predict(model, test, type = "prob") in R.',
                {
                    "missing": listing(missing, 10),
                    "count": len(missing),
                    "total": len(key.classes),
                    "names": listing(table.header, 12),
                },
            )
        )
    return Chosen([found[code] for code in range(len(found))], per_class=True)


def choose_unnamed(table: Table, free: list[int], key: AnswerKey, notices: list[Message]) -> Chosen:
    """The one prediction column, which does not have the target's name."""
    name = key.target_columns[0]
    if key.metric.takes in GRADED:
        found, positive = class_columns(table, free, key), key.settings.positive
        values = {"name": key.classes[positive], "target": name}
        if len(found) == 2:
            notices.append(
                Message("The file has a column for each class; “%(name)s” was scored.", values)
            )
            return Chosen([found[0], found[1]], per_class=True)
        # pandas calls any unnamed column 0, whichever class it is about.
        if 1 - positive in found and table.header[found[1 - positive]] != "0":
            raise Refused(
                Message(
                    "The file has a column for the other class only. Give the probability of "
                    "“%(name)s”, in a column called “%(target)s”.",
                    values,
                )
            )
    if len(free) != 1:
        raise lacking(table, [name], key)
    notices.append(
        Message(
            "No column is called “%(name)s”, so the predictions were read from column %(place)s.",
            {"name": name, "place": free[0] + 1},
        )
    )
    return Chosen(free)


def lacking(table: Table, missing: list[str], key: AnswerKey) -> Refused:
    return Refused(
        Message(
            "The predictions should be under %(missing)s, but the file's columns are: %(names)s. "
            "Write it with the header %(header)s. Rename a column with df.rename(columns=...) in "
            "pandas, or names(df) in R.",
            {
                "missing": listing(missing, 10),
                "names": listing(table.header, 12),
                "header": wanted_header(key),
            },
        )
    )


def choose(located: Located, key: AnswerKey, notices: list[Message]) -> Chosen:
    table = located.table
    others = [place for place in range(len(table.header)) if place != located.id_position]
    named = {
        name: [place for place in positions_named(table, name) if place in others]
        for name in (() if key.has_class_columns else key.target_columns)
    }
    taken = [place for places in named.values() for place in places]
    indexes = [place for place in others if place not in taken and is_index(located, place)]
    free = [place for place in others if place not in indexes]
    if key.has_class_columns:
        chosen = choose_classes(table, free, key)
    elif len(set(taken)) == len(named):
        chosen = Chosen(taken)
    elif len(named) == 1:
        chosen = choose_unnamed(table, free, key, notices)
    else:
        absent = [name for name in named if name not in table.header]
        raise lacking(table, [name for name in absent if not named[name]] or absent, key)
    if indexes:
        notices.append(
            Message(
                "A column of row numbers was ignored. Leave it out with index=False in pandas, "
                "or row.names = FALSE in R."
            )
        )
    if extra := [table.names[place] for place in sorted(set(free) - set(chosen.positions))]:
        notices.append(
            Message(
                "The predictions were read from %(used)s, and these columns were ignored: "
                "%(names)s.",
                {
                    "used": listing([table.names[place] for place in chosen.positions]),
                    "names": listing(extra),
                },
            )
        )
    return chosen
