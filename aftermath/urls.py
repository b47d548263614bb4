from django.urls import include, path

from aftermath.pages import account

urlpatterns = [
    path("healthz", account.healthz, name="healthz"),
    path("accounts/delete/", account.delete_account, name="delete_account"),
    path("accounts/", include("accounts.urls")),
    path("", include("campaign.urls")),
    path("", include("campaign.views.tables.urls")),
    path("", include("recovery.urls")),
    path("", include("aftermath.pages.urls")),
    path("", include("recovery.views.history.urls")),
    path("", include("aftermath.transfer.urls")),
]
