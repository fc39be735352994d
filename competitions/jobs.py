from competitions.work import rescoring
from competitions.work.runner import job

job("rescore")(rescoring.rescore)
