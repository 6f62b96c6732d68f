from tests.clinic import make_draft, make_member, send_to_supervisor, speech
from tests.web.access_rules import ADMINS, CLINICIANS
from webapp.review import ratings, signing
from webapp.review.models import Review

RATERS_OWN = ["second_rating", "second_rating_edits", "finish_second_rating"]
OF_A_SIGNED_SAMPLE = [
    *RATERS_OWN,
    "signed_version",
    "agreement",
    "withdraw_second_rating",
    "rated_recording",
]
ALLOWED = dict.fromkeys(
    [
        *OF_A_SIGNED_SAMPLE,
        "review",
        "review_edits",
        "review_heard",
        "choose_patient",
        "use_draft",
        "discard_amendment",
        "ask_second_rating",
    ],
    CLINICIANS,
)
# The admin is the team's supervisor.
ALLOWED["send_back"] = ADMINS
STATUSES = {"review_heard": [400]}


def values(team, sample):
    signed = make_draft(sample.session, speech(3, repeated=1), text="another file", seconds=1)
    state = signing.state_of(signing.review_in_hand(signed))
    version = signing.sign_off(signed, by=team.clinician, state=state)
    for rater in (team.clinician, team.admin):
        rating = Review.objects.create(
            sample=signed,
            draft=signed.job.draft,
            rater=rater,
            rates=version,
            blindness="from_draft",
            sums=version.sums,
            voices_confirmed=True,
        )
        ratings.finish(rating)
    own = {"sample_id": signed.pk, "version": 1, "second_rating_id": rating.pk, "part": "audio"}
    team.admin.is_supervisor = True
    team.admin.save(update_fields=["is_supervisor"])
    student = make_member(team, "student", is_student=True)
    students = make_draft(sample.session, speech(3, repeated=1), text="a student's file")
    asked = send_to_supervisor(students, by=student, supervisor=team.admin)
    return {
        "draft_id": sample.job.draft_id,
        "countersign_request_id": asked.pk,
        **dict.fromkeys(OF_A_SIGNED_SAMPLE, own),
    }
