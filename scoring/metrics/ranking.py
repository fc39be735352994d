"""Metrics of ranked lists. Both sides are matrices of item codes, padded with -1."""

import numpy as np

from scoring.messages import gettext_noop
from scoring.metrics.base import Array, K, Metric, Settings, mean_of, ratio


def average_precision_at_k(y: Array, p: Array, settings: Settings) -> Array:
    p = p[:, : settings.k]
    hits = np.zeros(p.shape, dtype=bool)
    for place, items in enumerate(p.T[:, :, None]):
        repeated = (p[:, :place] == items).any(axis=1)
        hits[:, place] = (y == items).any(axis=1) & (items[:, 0] >= 0) & ~repeated
    precisions = hits * hits.cumsum(axis=1) / np.arange(1, p.shape[1] + 1)
    return ratio(precisions.sum(axis=1), np.minimum((y >= 0).sum(axis=1), settings.k))


METRICS = (
    Metric(
        name="map_at_k",
        title=gettext_noop("Mean average precision at k"),
        description=gettext_noop(
            "How early the right items come among the first k of each list: 1 is perfect."
        ),
        formula=(
            r"\frac{1}{n}\sum_{i=1}^{n}\frac{1}{\min(m_i,k)}"
            r"\sum_{j=1}^{k}P_i(j)\,\mathrm{rel}_i(j)"
        ),
        higher_is_better=True,
        task="ranking",
        takes="rankings",
        function=mean_of(average_precision_at_k),
        row_values=average_precision_at_k,
        parameters=(K,),
        several_targets=False,
    ),
)
