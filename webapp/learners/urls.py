from django.urls import include, path

from webapp.learners.views import candidates, results, taking, tests

_tests = [
    path("", tests.test_list, name="speaking_tests"),
    path("<uuid:test_id>/", tests.test, name="speaking_test"),
    path("<uuid:test_id>/edit/", tests.edit_test, name="edit_speaking_test"),
    path("<uuid:test_id>/delete/", tests.delete_test, name="delete_speaking_test"),
    path("<uuid:test_id>/add/<int:section>/", tests.add_question, name="add_question"),
    path("questions/<uuid:question_id>/", tests.edit_question, name="edit_question"),
    path("questions/<uuid:question_id>/move/", tests.move_question, name="move_question"),
    path("questions/<uuid:question_id>/delete/", tests.delete_question, name="delete_question"),
]
_candidates = [
    path("", candidates.candidate_list, name="candidates"),
    path("new/", candidates.add_candidate, name="add_candidate"),
    path("new-group/", candidates.add_group, name="add_candidate_group"),
    path("set-test/", candidates.set_group_test, name="set_group_test"),
    path("<uuid:candidate_id>/", candidates.candidate, name="candidate"),
    path("<uuid:candidate_id>/edit/", candidates.edit_candidate, name="edit_candidate"),
    path("<uuid:candidate_id>/set-test/", candidates.set_test, name="set_test"),
]
_sitting = [
    path("", results.sitting, name="sitting"),
    path("status/", results.status, name="sitting_status"),
    path("answers/", results.upload_answers, name="upload_answers"),
    path("grade/", results.grade_again, name="grade_again"),
    path("reopen/", results.reopen, name="reopen_sitting"),
    path("delete/", results.delete, name="delete_sitting"),
    path("report/", results.pdf, name="sitting_pdf"),
    path("link/", candidates.new_link, name="new_test_link"),
    path("link/revoke/", candidates.revoke_link, name="revoke_test_link"),
]
_taking = [
    path("", taking.take_test, name="take_test"),
    path("microphone/", taking.check_microphone, name="check_test_microphone"),
    path("<int:number>/start/", taking.start_answer, name="start_answer"),
    path("<int:number>/send/", taking.send_answer, name="send_answer"),
]

urlpatterns = [
    path("settings/learners/", tests.settings, name="learner_settings"),
    path("learners/", results.queue, name="learner_queue"),
    path("learners/results/", results.result_list, name="learner_results"),
    path("learners/results/csv/", results.spreadsheet, name="learner_results_csv"),
    path("learners/tests/", include(_tests)),
    path("learners/candidates/", include(_candidates)),
    path("learners/sittings/<uuid:sitting_id>/", include(_sitting)),
    path("learners/answers/<uuid:answer_id>/audio/", results.audio, name="answer_audio"),
    path("learners/answers/<uuid:answer_id>/topic/", results.rule_on_topic, name="rule_on_topic"),
    path("speak/<slug:token>/", include(_taking)),
]
