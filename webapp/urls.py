from django.urls import include, path

urlpatterns = [
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.patients.urls")),
    path("", include("webapp.recordings.urls")),
    path("", include("webapp.analysis.urls")),
]
