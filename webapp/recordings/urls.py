from django.urls import path

from webapp.recordings import views

urlpatterns = [
    path("passages/", views.passages, name="passages"),
    path("passages/<slug:slug>/", views.passage, name="passage"),
]
