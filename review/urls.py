from django.urls import URLPattern, URLResolver, include, path

from review.views import attachments, copies, dashboard, desk

_an_attachment = [
    path("", attachments.attachment, name="attachment"),
    path("file", attachments.attachment_file, name="attachment_file"),
    path("pdf", attachments.attachment_pdf, name="attachment_pdf"),
    path("change/", attachments.change_attachment, name="change_attachment"),
]
_in_a_competition: list[URLPattern | URLResolver] = [
    path("attachments/", attachments.attachments, name="attachments"),
    path("attachments/<int:attachment_id>/", include(_an_attachment)),
    path("write-ups/", attachments.write_ups, name="write_ups"),
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("dashboard/not-submitted.csv", dashboard.missing_csv, name="missing_csv"),
    path("desk/", desk.desk, name="desk"),
    path("desk/<int:team_id>/", desk.desk_team, name="desk_team"),
    path("desk/<int:team_id>/attach/", desk.attach_for_team, name="attach_for_team"),
    path("similarity/", copies.similarity, name="similarity"),
    path("similarity/<int:first_id>/<int:second_id>/", copies.decide_pair, name="decide_pair"),
]

urlpatterns = [path("c/<slug:slug>/", include(_in_a_competition))]
