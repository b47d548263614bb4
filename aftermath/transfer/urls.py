from django.urls import path

from aftermath.transfer import views

urlpatterns = [
    path("campaigns/<int:pk>/export/", views.export_campaign, name="export_campaign"),
    path("campaigns/import/", views.import_campaign, name="import_campaign"),
    path("campaigns/<int:pk>/export/file/", views.download_export, name="download_export"),
    path("campaigns/import/progress/", views.importing, name="importing"),
]
