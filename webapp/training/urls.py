from django.urls import path

from webapp.training import views

PAGE = "settings/training"
TRAINING = f"{PAGE}/<uuid:training_id>"

urlpatterns = [
    path(f"{PAGE}/", views.training, name="training"),
    path(f"{PAGE}/start/", views.start, name="start_training"),
    path(f"{PAGE}/go-back/", views.use_packaged, name="use_packaged_models"),
    path(f"{TRAINING}/status/", views.status, name="training_status"),
    path(f"{TRAINING}/cancel/", views.cancel, name="cancel_training"),
    path(f"{TRAINING}/use/", views.use_own, name="use_own_models"),
]
