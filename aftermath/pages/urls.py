from django.urls import path

from aftermath.pages import prints, public
from campaign.views import roster_exports, roster_imports

urlpatterns = [
    path("warbands/<int:pk>/import/", roster_imports.upload, name="import_roster"),
    path("warbands/<int:pk>/import/confirm/", roster_imports.confirm, name="confirm_roster"),
    path(
        "campaigns/<int:pk>/template.<slug:kind>", roster_exports.template, name="roster_template"
    ),
    path("warbands/<int:pk>/export/", roster_exports.choose, name="export_warband"),
    path("warbands/<int:pk>/roster.<slug:kind>", roster_exports.download, name="download_roster"),
    path("warbands/<int:pk>/sheet/", prints.roster_sheet, name="print_roster"),
    path("warbands/<int:pk>/cards/", prints.cards, name="print_cards"),
    path("battles/<int:pk>/briefing/", prints.briefing, name="print_briefing"),
    path("campaigns/<int:pk>/publish/", public.publish, name="publish"),
    path("public/<slug:code>/", public.front_page, name="public"),
    path("public/<slug:code>/warbands/<int:pk>/", public.roster, name="public_warband"),
    path("public/<slug:code>/battles/<int:pk>/", public.summary, name="public_battle"),
]
