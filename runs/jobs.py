from competitions.work.runner import job
from runs.work import labs, metrics, reproducing

job("lab")(labs.next_fit)
job("metric")(metrics.try_draft)
job("reproduce")(reproducing.reproduce)
