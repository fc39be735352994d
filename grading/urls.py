from django.urls import include, path

from grading.views import editor, exports, gradebook, releases, student

_for_staff = [
    path("", gradebook.grades, name="grades"),
    path("scheme/", editor.edit, name="grading"),
    path("scheme/preview/", editor.preview, name="grading_preview"),
    path("release/", releases.release, name="release_grades"),
    path("withdraw/", releases.withdraw, name="withdraw_grades"),
    path("export/", exports.export, name="export_grades"),
    path("<int:seat_id>/", student.student_grade, name="student_grade"),
    path("corrections/<int:correction_id>/", student.take_back, name="take_back_correction"),
]

urlpatterns = [
    path("c/<slug:slug>/grade/", student.my_grade, name="my_grade"),
    path("c/<slug:slug>/grades/", include(_for_staff)),
    path("courses/<slug:course>/grades/", gradebook.course_grades, name="course_grades"),
    path(
        "courses/<slug:course>/grades/export/", exports.course_export, name="export_course_grades"
    ),
]
