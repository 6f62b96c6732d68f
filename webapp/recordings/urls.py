from django.urls import path

from webapp.recordings import views

urlpatterns = [
    path("sessions/<uuid:session_id>/samples/new/", views.add_sample, name="add_sample"),
    path("demo/", views.load_demo, name="load_demo"),
    path("passages/", views.passages, name="passages"),
    path("passages/<slug:slug>/", views.passage, name="passage"),
]
