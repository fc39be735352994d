from django.urls import include, path

from referee.api import api
from referee.status.views import status

urlpatterns = [
    path("api/v1/", api.urls),
    path("i18n/", include("django.conf.urls.i18n")),
    path("administration/status/", status, name="status"),
    path("", include("accounts.urls")),
    path("", include("courses.urls")),
    path("", include("competitions.urls")),
    path("", include("runs.urls")),
    path("", include("review.urls")),
    path("", include("grading.urls")),
    path("", include("terminal.urls")),
    path("", include("analysis.urls")),
    path("", include("catalogue.urls")),
]
