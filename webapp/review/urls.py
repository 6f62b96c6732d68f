from django.urls import path

from webapp.review.views import countersigning, desk, rating, results, signing

SAMPLE = "samples/<uuid:sample_id>"

urlpatterns = [
    path(f"{SAMPLE}/review/", desk.desk, name="review"),
    path(f"{SAMPLE}/drafts/<uuid:draft_id>/edits/", desk.edits, name="review_edits"),
    path(f"{SAMPLE}/drafts/<uuid:draft_id>/patient/", desk.choose_patient, name="choose_patient"),
    path(f"{SAMPLE}/drafts/<uuid:draft_id>/use/", desk.use_draft, name="use_draft"),
    path(f"{SAMPLE}/heard/", desk.heard, name="review_heard"),
    path(
        "countersigning/<uuid:countersign_request_id>/send-back/",
        countersigning.send_back,
        name="send_back",
    ),
    path(f"{SAMPLE}/versions/<int:version>/", signing.version, name="signed_version"),
    path(f"{SAMPLE}/amendment/discard/", signing.discard_amendment, name="discard_amendment"),
    path(f"{SAMPLE}/second-ratings/", rating.ask, name="ask_second_rating"),
    path(f"{SAMPLE}/second-ratings/mine/", rating.desk, name="second_rating"),
    path(f"{SAMPLE}/second-ratings/mine/edits/", rating.edits, name="second_rating_edits"),
    path(f"{SAMPLE}/second-ratings/mine/finish/", rating.finish, name="finish_second_rating"),
    path(f"{SAMPLE}/second-ratings/<uuid:second_rating_id>/", rating.agreement, name="agreement"),
    path(
        f"{SAMPLE}/second-ratings/<uuid:second_rating_id>/withdraw/",
        rating.withdraw,
        name="withdraw_second_rating",
    ),
    path(
        f"{SAMPLE}/second-ratings/<uuid:second_rating_id>/recording/<slug:part>/",
        rating.recording,
        name="rated_recording",
    ),
    path(f"{SAMPLE}/", results.sample, name="sample"),
]
