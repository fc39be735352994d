from analysis.work import boards, reports, resampling
from competitions.work.runner import job

job("analyse_board")(boards.analyse_board)
job("resample")(resampling.resample_chosen)
job("report_submission")(reports.report_submission)
job("report_class")(reports.report_class)
