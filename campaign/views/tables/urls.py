from django.urls import path

from campaign.views.tables import listing

urlpatterns = [
    path("campaigns/<int:pk>/tables/", listing.tables, name="tables"),
]
