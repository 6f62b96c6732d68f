"""The outsider's clinic has not switched assessing on, so no page of it exists for them."""

from tests import learners
from tests.web.access_rules import ADMINS, ANYONE, CLINICIANS, MEMBERS, OUTSIDER
from webapp.learners import sittings

FOR_ASSESSORS = (
    "speaking_tests", "speaking_test", "edit_speaking_test", "delete_speaking_test",
    "add_question", "edit_question", "move_question", "delete_question",
    "learner_queue", "learner_results", "learner_results_csv", "sitting", "sitting_status",
    "upload_answers", "grade_again", "reopen_sitting", "delete_sitting", "sitting_pdf",
    "cancel_grading", "answer_audio", "rule_on_topic",
)  # fmt: skip
FOR_MEMBERS = (
    "candidates", "add_candidate", "add_candidate_group", "candidate", "edit_candidate",
    "set_test", "set_group_test", "new_test_link", "revoke_test_link",
)  # fmt: skip
BY_LINK = ("take_test", "check_test_microphone", "start_answer", "send_answer")

ALLOWED = {
    "learner_settings": ADMINS | OUTSIDER,
    **dict.fromkeys(FOR_ASSESSORS, CLINICIANS),
    **dict.fromkeys(FOR_MEMBERS, MEMBERS),
    **dict.fromkeys(BY_LINK, ANYONE),
}
STATUSES = {"send_answer": [422]}


def values(team, sample):
    """What the candidate says is Secretnote, which no coordinator's page may show."""
    learners.switch_on(team)
    candidate, test = learners.make_candidate(team, "Secretname"), learners.make_test(team)
    said = [learners.response("Secretnote")] * len(learners.QUESTIONS)
    graded = learners.make_result(team, responses=said, candidate=candidate, test=test)
    waiting = learners.make_sitting(team, learners.make_candidate(team), test)
    link = sittings.issue_link(waiting, by=team.clinician)
    sittings.agree(waiting, ["Test terms"])
    spare = {"sitting_id": learners.make_sitting(team, candidate, test).pk}
    return {
        "test_id": test.pk,
        "question_id": test.questions.first().pk,
        "candidate_id": candidate.pk,
        "sitting_id": graded.pk,
        "answer_id": graded.answers.first().pk,
        "add_question": {"section": 1},
        **dict.fromkeys(("new_test_link", "revoke_test_link", "delete_sitting"), spare),
        **{name: {"token": link.token, "number": 1} for name in BY_LINK},
    }
