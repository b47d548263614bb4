from django.urls import include, path

from aftermath import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("accounts/delete/", views.delete_account, name="delete_account"),
    path("accounts/", include("accounts.urls")),
    path("", include("campaign.urls")),
    path("", include("campaign.views.tables.urls")),
    path("", include("recovery.urls")),
    path("", include("campaign.views.sharing.urls")),
    path("", include("recovery.views.history.urls")),
    path("", include("aftermath.transfer.urls")),
]
