from django.urls import include, path

urlpatterns = [
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.patients.urls")),
    path("", include("webapp.recordings.urls")),
    path("", include("webapp.analysis.urls")),
    path("", include("webapp.review.urls")),
    path("", include("webapp.history.urls")),
    path("", include("webapp.reports.urls")),
    path("", include("webapp.imports.urls")),
]
