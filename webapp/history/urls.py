from django.urls import path

from webapp.history.views import deleting, entries, filing, overview

patient, sample = "patients/<uuid:patient_id>", "samples/<uuid:sample_id>"
thing = "<slug:kind>/<uuid:thing_id>"

urlpatterns = [
    path("to-do/", overview.to_do, name="to_do"),
    path(f"{patient}/compare/", overview.compare, name="compare"),
    path(f"{patient}/ratings/new/", entries.add_rating, name="add_severity_rating"),
    path(f"{patient}/notes/new/", entries.add_note, name="add_chart_note"),
    path("sessions/<uuid:session_id>/tap/", entries.tap_counter, name="tap_counter"),
    path(f"{patient}/merge/", filing.find_duplicate, name="find_duplicate"),
    path(f"{patient}/merge/<uuid:duplicate_id>/", filing.merge, name="merge_patients"),
    path(f"move/{thing}/", filing.find_patient, name="find_patient"),
    path(f"move/{thing}/<uuid:patient_id>/", filing.move, name="move"),
    path(f"{sample}/void/", filing.void, name="void_sample"),
    path(f"{sample}/voided/", filing.voided, name="voided_sample"),
    path(f"{sample}/analyse-again/", filing.analyse_again, name="analyse_again"),
    path(f"delete/{thing}/", deleting.delete, name="delete"),
    path("deleted/", deleting.deleted, name="deleted"),
    path(f"deleted/{thing}/restore/", deleting.restore, name="restore"),
]
