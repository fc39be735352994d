import io

import pandas as pd

from common import files


def frame(stored):
    return pd.read_csv(io.BytesIO(files.read(stored.file)))


def table(competition, name):
    return frame(competition.files.get(name=name))


def baselines(competition):
    """By name, without the constant one."""
    found = competition.submissions.filter(role="baseline", constant=False).order_by("id")
    return {one.name: one for one in found}
