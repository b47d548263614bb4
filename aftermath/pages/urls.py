from django.urls import path

from aftermath.pages import (
    account,
    fighters,
    front_page,
    home,
    icons,
    prints,
    public,
    tabs,
    warbands,
)

urlpatterns = [
    path("", home.home, name="home"),
    path("manifest.json", icons.manifest, name="manifest"),
    path("icons/<int:size>.png", icons.icon, name="icon"),
    path("cards/<slug:game>.png", icons.card, name="link_card"),
    path("waiting/", home.next_thing, name="waiting"),
    path("waiting/read/", home.read_notices, name="read_notices"),
    path("accounts/delete/", account.delete_account, name="delete_account"),
    path("campaigns/<int:pk>/", front_page.front_page, name="campaign"),
    path("campaigns/<int:pk>/fallen/", front_page.memorial, name="memorial"),
    path("campaigns/<int:pk>/warbands/mine/", tabs.my_warband, name="my_warband"),
    path("campaigns/<int:pk>/more/", tabs.more, name="more"),
    path("warbands/<int:pk>/", warbands.detail, name="warband"),
    path("fighters/<int:pk>/", fighters.detail, name="fighter"),
    path("warbands/<int:pk>/sheet/", prints.roster_sheet, name="print_roster"),
    path("warbands/<int:pk>/cards/", prints.cards, name="print_cards"),
    path("battles/<int:pk>/briefing/", prints.briefing, name="print_briefing"),
    path("campaigns/<int:pk>/publish/", public.publish, name="publish"),
    path(
        "public/<slug:code>/pictures/<int:pk>/<slug:size>/<slug:digest>.webp",
        public.picture,
        name="public_picture",
    ),
]

for route, view, name in (
    ("public/<slug:code>", public.front_page, "public"),
    ("public/<slug:code>/warbands/<int:pk>", public.roster, "public_warband"),
    ("public/<slug:code>/battles/<int:pk>", public.summary, "public_battle"),
):
    urlpatterns += [
        path(f"{route}/", view, name=name),
        path(f"{route}.json", view, {"as_json": True}, name=f"{name}_json"),
    ]
