from django.urls import path

from webapp.inbox import views

urlpatterns = [
    path("to-do/", views.to_do, name="to_do"),
]
