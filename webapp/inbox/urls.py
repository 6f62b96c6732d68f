from django.urls import path

from webapp.inbox import views

urlpatterns = [
    path("to-do/", views.to_do, name="to_do"),
    path("referrals/", views.triage_queue, name="triage"),
    path("learners/", views.learner_queue, name="learner_queue"),
]
