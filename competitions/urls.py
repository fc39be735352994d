from django.urls import include, path

from competitions.views import (
    board,
    creating,
    downloads,
    extensions,
    lists,
    managing,
    scoring,
    submissions,
    task,
    team,
    teams,
    uploading,
)

_in_a_competition = [
    path("", task.overview, name="competition"),
    path("data/", task.data, name="data"),
    path("data/<int:file_id>", downloads.data_file, name="data_file"),
    path("solution", downloads.solution, name="solution"),
    path("leaderboard/", board.leaderboard, name="leaderboard"),
    path("leaderboard.csv", downloads.board_csv, name="board_csv"),
    path("submit/", uploading.submit, name="submit"),
    path("submissions/", submissions.history, name="submissions"),
    path("review/", submissions.review_list, name="review_list"),
    path("team/", team.team, name="team"),
    path("team/leave/", team.leave, name="leave_team"),
    path("team/invitations/<int:invitation_id>/", team.answer, name="answer_invitation"),
    path("teams/", teams.teams, name="teams"),
    path("teams/<int:team_id>/", teams.change_team, name="change_team"),
    path("extensions/", extensions.extensions, name="extensions"),
    path("extensions/<int:extension_id>/revoke/", extensions.revoke, name="revoke_extension"),
    path("manage/", managing.manage, name="manage"),
    path("manage/publish/", managing.publish, name="publish"),
    path("manage/split/", creating.split_again, name="split_again"),
    path("manage/files/<int:file_id>/remove/", managing.remove_file, name="remove_file"),
    path("scoring/", scoring.scoring, name="scoring"),
    path("scoring/progress/", scoring.progress, name="rescore_progress"),
    path("scoring/baselines/<int:baseline_id>/remove/", scoring.remove, name="remove_baseline"),
    path("settings/", managing.settings, name="competition_settings"),
    path("delete/", managing.delete, name="delete_competition"),
]

_in_a_submission = [
    path("", submissions.submission, name="submission"),
    path("result/", uploading.result, name="submission_result"),
    path("file", downloads.submission_file, name="submission_file"),
    path("select/", submissions.select, name="select_final"),
    path("validity/", submissions.set_validity, name="set_validity"),
    path("retry/", submissions.retry, name="retry_submission"),
]

urlpatterns = [
    path("", lists.home, name="home"),
    path("c/<slug:slug>/", include(_in_a_competition)),
    path("submissions/<int:submission_id>/", include(_in_a_submission)),
    path("courses/<slug:course>/", lists.course, name="course"),
    path("courses/<slug:course>/new/", creating.start, name="competition_new"),
    path("courses/<slug:course>/new/files/", creating.from_files, name="competition_from_files"),
    path(
        "courses/<slug:course>/new/table/<int:table_id>/",
        creating.from_table,
        name="competition_from_table",
    ),
]
