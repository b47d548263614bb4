from django.urls import include, path

from campaign.views import (
    campaigns,
    equipment,
    fighters,
    gifts,
    live,
    members,
    old_seats,
    roster_exports,
    roster_imports,
    warbands,
)

urlpatterns = [
    path("campaigns/new/", campaigns.new_campaign, name="new_campaign"),
    path("campaigns/<int:pk>/settings/", campaigns.settings, name="settings"),
    path("campaigns/<int:pk>/archive/", campaigns.archive, name="archive"),
    path("campaigns/<int:pk>/rules/", campaigns.rules, name="rules"),
    path("campaigns/<int:pk>/rules/new/", campaigns.new_rules, name="new_rules"),
    path("campaigns/<int:pk>/live/", live.stream, name="live"),
    path("campaigns/<int:pk>/players/", members.players, name="members"),
    path("campaigns/<int:pk>/invitation/", members.invitation, name="invitation"),
    path("join/<slug:code>/", members.join, name="join"),
    path("campaigns/<int:pk>/leave/", members.leave, name="leave"),
    path("campaigns/<int:pk>/bring-players/", old_seats.index, name="bring_players"),
    path("members/<int:pk>/hand-over/", old_seats.give, name="give_old_seat"),
    path("members/<int:pk>/organiser/", members.set_organiser, name="set_organiser"),
    path("members/<int:pk>/remove/", members.remove, name="remove_member"),
    path("campaigns/<int:pk>/warbands/new/", warbands.found, name="new_warband"),
    path("warbands/<int:pk>/edit/", warbands.edit, name="edit_warband"),
    path("warbands/<int:pk>/purse/", warbands.purse, name="purse"),
    path("warbands/<int:pk>/leader/", warbands.appoint, name="appoint"),
    path("warbands/<int:pk>/hand-over/", warbands.hand_over, name="hand_over"),
    path("warbands/<int:pk>/territories/new/", warbands.add_territory, name="add_territory"),
    path("territories/<int:pk>/give-up/", warbands.give_up_territory, name="give_up_territory"),
    path("fighters/<int:pk>/edit/", fighters.edit, name="edit_fighter"),
    path("fighters/<int:pk>/dismiss/", fighters.dismiss, name="dismiss"),
    path("fighters/<int:pk>/status/", fighters.set_status, name="set_status"),
    path("conditions/<int:pk>/name/", fighters.name_condition, name="name_condition"),
    path("conditions/<int:pk>/lift/", fighters.lift_condition, name="lift_condition"),
    path("items/<int:pk>/", equipment.move, name="item"),
    path("items/<int:pk>/edit/", equipment.edit, name="edit_item"),
    path("items/<int:pk>/take-back/", equipment.take_back, name="take_back_item"),
    path("items/<int:pk>/give/", gifts.give_item, name="give_item"),
    path("warbands/<int:pk>/give/", gifts.give_credits, name="give_credits"),
    path("gifts/<int:pk>/", gifts.detail, name="gift"),
    path("items/<int:pk>/sell/", equipment.sell, name="sell"),
    *(
        path(f"campaigns/<int:pk>/warbands/{route}", view, {"founds": True}, name=name)
        for route, view, name in (
            ("import/", roster_imports.upload, "import_warband"),
            ("import/confirm/", roster_imports.confirm, "confirm_warband"),
        )
    ),
    path("warbands/<int:pk>/import/", roster_imports.upload, name="import_roster"),
    path("warbands/<int:pk>/import/confirm/", roster_imports.confirm, name="confirm_roster"),
    path(
        "campaigns/<int:pk>/template.<slug:kind>", roster_exports.template, name="roster_template"
    ),
    path("warbands/<int:pk>/export/", roster_exports.choose, name="export_warband"),
    path(
        "warbands/<int:pk>/whole.<slug:kind>",
        roster_exports.download,
        {"whole": True},
        name="download_warband",
    ),
    path("warbands/<int:pk>/roster.<slug:kind>", roster_exports.download, name="download_roster"),
    path("", include("campaign.views.tables.urls")),
]
