from django.urls import path

from webapp.records.views import corrections, deleting, samples

patient, sample = "patients/<uuid:patient_id>", "samples/<uuid:sample_id>"
thing = "<slug:kind>/<uuid:thing_id>"

urlpatterns = [
    path(f"{patient}/merge/", corrections.find_duplicate, name="find_duplicate"),
    path(f"{patient}/merge/<uuid:duplicate_id>/", corrections.merge, name="merge_patients"),
    path(f"move/{thing}/", corrections.find_patient, name="find_patient"),
    path(f"move/{thing}/<uuid:patient_id>/", corrections.move, name="move"),
    path(f"{sample}/void/", corrections.void, name="void_sample"),
    path(f"{sample}/voided/", corrections.voided, name="voided_sample"),
    path(f"{sample}/analyse-again/", corrections.analyse_again, name="analyse_again"),
    path(f"{sample}/task/", samples.correct_task, name="correct_task"),
    path(f"{sample}/place/", samples.correct_place, name="correct_place"),
    path(f"{sample}/split/", samples.split, name="split_sample"),
    path(f"{sample}/speaker/", samples.choose_speaker, name="choose_speaker"),
    path(f"delete/{thing}/", deleting.delete, name="delete"),
    path("deleted/", deleting.deleted, name="deleted"),
    path(f"deleted/{thing}/restore/", deleting.restore, name="restore"),
]
