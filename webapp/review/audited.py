from webapp.audit.rules import UNRECORDED, change, media, page
from webapp.review.models import CountersignRequest

RECORDS = {"countersign_request_id": CountersignRequest}
URLS = {
    "review": page("a sample at the review desk"),
    # The desk polls this, and shows nothing by it that opening the desk did not.
    "review_edits": change("a sample's words or events"),
    # The playing itself is recorded when the sound is fetched.
    "review_heard": UNRECORDED,
    "choose_patient": change("which voice is the patient's"),
    "use_draft": change("which draft is under review"),
    "send_back": page("a student's work, to send it back", "a student's work, by sending it back"),
    "signed_version": page("a signed version"),
    "discard_amendment": page("an amendment, to discard it", "an amendment, by discarding it"),
    "ask_second_rating": change("a second rating, by asking for it"),
    "second_rating": page("a sample's words with no marks, to rate it"),
    "second_rating_edits": change("their second rating"),
    "finish_second_rating": change("their second rating, by finishing it"),
    "rated_recording": media("a recording"),
    "agreement": page("two raters' agreement"),
    "withdraw_second_rating": change("a second rating, by withdrawing it"),
    "sample": page("a sample's result"),
}
