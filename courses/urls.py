from django.urls import include, path

from courses.views import announcements, course, data, entering, people, roster, seat

_in_a_course = [
    path("settings/", course.course_settings, name="course_settings"),
    path("delete/", data.delete_course, name="delete_course"),
    path("record/", course.audit, name="audit"),
    path("record/<int:event_id>/", course.audit_event, name="audit_event"),
    path("people/", people.people, name="people"),
    path("people/change/", people.change_people, name="change_people"),
    path("people/join-link/", people.change_join_link, name="change_join_link"),
    path("people/invitations.csv", people.download_invitations, name="download_invitations"),
    path("people/roster/", roster.roster, name="roster"),
    path("people/roster/apply/", roster.apply_roster, name="apply_roster"),
    path("people/<int:seat_id>/", seat.seat, name="seat"),
    path("people/<int:seat_id>/reset/", seat.reset_seat, name="reset_seat"),
    path("people/<int:seat_id>/merge/", seat.merge_seats, name="merge_seats"),
    path("people/<int:seat_id>/export/", data.export_seat, name="export_seat"),
    path("people/<int:seat_id>/erase/", data.erase_seat, name="erase_seat"),
    path("announcements/", announcements.announcements, name="announcements"),
    path("announcements/new/", announcements.write, name="announcement_new"),
    path("announcements/<int:announcement_id>/", announcements.write, name="announcement_edit"),
    path(
        "announcements/<int:announcement_id>/delete/",
        announcements.delete,
        name="announcement_delete",
    ),
]

urlpatterns = [
    path("new-course/", course.course_new, name="course_new"),
    path("courses/<slug:course>/", include(_in_a_course)),
    path("link/invitation/<key>/", entering.invitation, name="invitation"),
    path("link/join/<key>/", entering.join, name="join"),
    path("account/export/", data.export_me, name="export_me"),
    path("administration/<int:user_id>/export/", data.export_account, name="export_account"),
    path("administration/<int:user_id>/erase/", data.erase_account, name="erase_account"),
]
