from django.urls import path

from webapp.learners.views import candidates, results, taking, tests

TESTS = "learners/tests"
QUESTION = "learners/questions/<uuid:question_id>"
CANDIDATES = "learners/candidates"
SITTING = "learners/sittings/<uuid:sitting_id>"
TAKING = "speak/<slug:token>"

urlpatterns = [
    path("settings/learners/", tests.settings, name="learner_settings"),
    path("learners/results/", results.result_list, name="learner_results"),
    path("learners/results/csv/", results.spreadsheet, name="learner_results_csv"),
    path(f"{TESTS}/", tests.test_list, name="speaking_tests"),
    path(f"{TESTS}/<uuid:test_id>/", tests.test, name="speaking_test"),
    path(f"{TESTS}/<uuid:test_id>/edit/", tests.edit_test, name="edit_speaking_test"),
    path(f"{TESTS}/<uuid:test_id>/delete/", tests.delete_test, name="delete_speaking_test"),
    path(f"{TESTS}/<uuid:test_id>/add/<int:section>/", tests.add_question, name="add_question"),
    path(f"{QUESTION}/", tests.edit_question, name="edit_question"),
    path(f"{QUESTION}/move/", tests.move_question, name="move_question"),
    path(f"{QUESTION}/delete/", tests.delete_question, name="delete_question"),
    path(f"{CANDIDATES}/", candidates.candidate_list, name="candidates"),
    path(f"{CANDIDATES}/new/", candidates.add_candidate, name="add_candidate"),
    path(f"{CANDIDATES}/new-group/", candidates.add_group, name="add_candidate_group"),
    path(f"{CANDIDATES}/set-test/", candidates.set_group_test, name="set_group_test"),
    path(f"{CANDIDATES}/<uuid:candidate_id>/", candidates.candidate, name="candidate"),
    path(
        f"{CANDIDATES}/<uuid:candidate_id>/edit/", candidates.edit_candidate, name="edit_candidate"
    ),
    path(f"{CANDIDATES}/<uuid:candidate_id>/set-test/", candidates.set_test, name="set_test"),
    path(f"{SITTING}/", results.sitting, name="sitting"),
    path(f"{SITTING}/status/", results.status, name="sitting_status"),
    path(f"{SITTING}/answers/", results.upload_answers, name="upload_answers"),
    path(f"{SITTING}/grade/", results.grade_again, name="grade_again"),
    path(f"{SITTING}/cancel/", results.cancel_grading, name="cancel_grading"),
    path(f"{SITTING}/reopen/", results.reopen, name="reopen_sitting"),
    path(f"{SITTING}/delete/", results.delete, name="delete_sitting"),
    path(f"{SITTING}/report/", results.pdf, name="sitting_pdf"),
    path(f"{SITTING}/link/", candidates.new_link, name="new_test_link"),
    path(f"{SITTING}/link/revoke/", candidates.revoke_link, name="revoke_test_link"),
    path("learners/answers/<uuid:answer_id>/audio/", results.audio, name="answer_audio"),
    path("learners/answers/<uuid:answer_id>/topic/", results.rule_on_topic, name="rule_on_topic"),
    path(f"{TAKING}/", taking.take_test, name="take_test"),
    path(f"{TAKING}/microphone/", taking.check_microphone, name="check_test_microphone"),
    path(f"{TAKING}/<int:number>/start/", taking.start_answer, name="start_answer"),
    path(f"{TAKING}/<int:number>/send/", taking.send_answer, name="send_answer"),
]
