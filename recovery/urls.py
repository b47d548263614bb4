from django.urls import include, path

from recovery.views import (
    battles,
    calendar,
    captives,
    corrections,
    disbanding,
    report,
    talks,
    wizard,
)

TALKS = "talks/<int:captor_pk>/<int:owner_pk>/"

urlpatterns = [
    path("campaigns/<int:pk>/battles/", battles.index, name="battles"),
    path("campaigns/<int:pk>/battles/new/", battles.new, name="new_battle"),
    path("battles/<int:pk>/", report.detail, name="battle"),
    path("battles/<int:pk>/table/", battles.table_view, name="table_view"),
    path("battles/<int:pk>/result/", report.result, name="result"),
    path("battles/<int:pk>/correct/", corrections.correct_result, name="correct_result"),
    path("battles/<int:pk>/call-off/", battles.call_off, name="call_off"),
    path("sides/<int:pk>/take-part/", report.take_part, name="take_part"),
    path("sides/<int:pk>/proxy/", report.proxy, name="proxy"),
    path("sides/<int:pk>/report/<int:fighter_pk>/", report.mark, name="mark"),
    path("sides/<int:pk>/correct/<int:fighter_pk>/", corrections.correct_line, name="correct_line"),
    path("sides/<int:pk>/", wizard.in_battle, name="wizard"),
    path("warbands/<int:pk>/steps/", wizard.between_battles, name="between_battles"),
    path("steps/<int:pk>/report/", wizard.report_step, name="report_step"),
    path("steps/<int:pk>/close/", wizard.close_step, name="close_step"),
    path("warbands/<int:pk>/captives/", captives.index, name="captives"),
    path("fighters/<int:pk>/release/", captives.release, name="release"),
    path("fighters/<int:pk>/kill/", captives.kill, name="kill"),
    path("fighters/<int:pk>/loot/", captives.loot, name="loot"),
    path("fighters/<int:pk>/end-talks/", captives.end_talks, name="end_talks"),
    path("battles/<int:pk>/rescue/<int:fighter_pk>/", captives.rescue, name="rescue"),
    path("deals/<int:pk>/end/", captives.end_deal, name="end_deal"),
    path("deals/<int:pk>/report/", captives.report_deal, name="report_deal"),
    path(TALKS, talks.talks, name="talks"),
    path(TALKS + "<int:offer_pk>/", talks.reply, name="reply"),
    path(TALKS + "<int:offer_pk>/decline/", talks.refuse_price, name="refuse_price"),
    path("campaigns/<int:pk>/calendar/", calendar.overview, name="calendar"),
    path("campaigns/<int:pk>/calendar/move/", calendar.move, name="move_date"),
    path("warbands/<int:pk>/disband/", disbanding.disband, name="disband"),
    path("", include("recovery.views.history.urls")),
]
