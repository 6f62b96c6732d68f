from django.urls import path
from django.views.generic import RedirectView

from webapp.inbox import views

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    # People have bookmarked the list that the inbox replaced.
    path("to-do/", RedirectView.as_view(pattern_name="inbox"), name="to_do"),
    path("referrals/", views.triage_queue, name="triage"),
    path("learners/", views.learner_queue, name="learner_queue"),
]
