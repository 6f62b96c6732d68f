from django.urls import path

from webapp.inbox import views

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    path("referrals/", views.triage_queue, name="triage"),
    path("learners/", views.learner_queue, name="learner_queue"),
]
