from django.urls import include, path

from aftermath import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("", include("campaign.urls")),
    path("", include("recovery.urls")),
]
