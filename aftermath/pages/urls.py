from django.urls import path

from aftermath.pages import account, fighters, front_page, home, prints, public, warbands

urlpatterns = [
    path("", home.home, name="home"),
    path("waiting/", home.next_thing, name="waiting"),
    path("waiting/read/", home.read_notices, name="read_notices"),
    path("accounts/delete/", account.delete_account, name="delete_account"),
    path("campaigns/<int:pk>/", front_page.front_page, name="campaign"),
    path("campaigns/<int:pk>/fallen/", front_page.memorial, name="memorial"),
    path("warbands/<int:pk>/", warbands.detail, name="warband"),
    path("warbands/<int:pk>/hire/", fighters.hire, name="hire"),
    path("fighters/<int:pk>/", fighters.detail, name="fighter"),
    path("warbands/<int:pk>/sheet/", prints.roster_sheet, name="print_roster"),
    path("warbands/<int:pk>/cards/", prints.cards, name="print_cards"),
    path("battles/<int:pk>/briefing/", prints.briefing, name="print_briefing"),
    path("campaigns/<int:pk>/publish/", public.publish, name="publish"),
    path("public/<slug:code>/", public.front_page, name="public"),
    path("public/<slug:code>/warbands/<int:pk>/", public.roster, name="public_warband"),
    path("public/<slug:code>/battles/<int:pk>/", public.summary, name="public_battle"),
]
