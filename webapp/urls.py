from django.urls import include, path

urlpatterns = [
    path("", include("webapp.team.urls")),
    path("", include("webapp.patients.urls")),
    path("", include("webapp.recordings.urls")),
    path("", include("webapp.analysis.urls")),
    path("", include("webapp.review.urls")),
    path("", include("webapp.history.urls")),
    path("", include("webapp.records.urls")),
    path("", include("webapp.live.urls")),
    path("", include("webapp.charts.urls")),
    path("", include("webapp.therapy.urls")),
    path("", include("webapp.inbox.urls")),
    path("", include("webapp.caseload.urls")),
    path("", include("webapp.service.urls")),
    path("", include("webapp.assessment.urls")),
    path("", include("webapp.reports.urls")),
    path("", include("webapp.imports.urls")),
    path("", include("webapp.triage.urls")),
    path("", include("webapp.learners.urls")),
    path("", include("webapp.calibration.urls")),
    path("", include("webapp.training.urls")),
    path("", include("webapp.audit.urls")),
    path("", include("webapp.privacy.urls")),
    path("", include("webapp.api.urls")),
    path("", include("webapp.operations.urls")),
]

handler404 = "webapp.api.service.not_found"
