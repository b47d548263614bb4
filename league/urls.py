from django.urls import path

from league.views import challenges, desk, digests, rounds, seasons

urlpatterns = [
    path("campaigns/<int:pk>/desk/", desk.desk, name="desk"),
    path("campaigns/<int:pk>/digest/", digests.digest, name="digest"),
    path("campaigns/<int:pk>/rounds/new/", rounds.new, name="new_round"),
    path("rounds/<int:pk>/", rounds.detail, name="round"),
    path("rounds/<int:pk>/edit/", rounds.edit, name="edit_round"),
    path("rounds/<int:pk>/end/", rounds.end, name="end_round"),
    path("rounds/<int:pk>/play/<int:one>/<int:other>/", rounds.play, name="play_fixture"),
    path("campaigns/<int:pk>/challenges/", challenges.index, name="challenges"),
    path("campaigns/<int:pk>/challenges/draw/", challenges.draw, name="draw_territories"),
    path("warbands/<int:pk>/challenge/<int:rival_pk>/", challenges.new, name="new_challenge"),
    path(
        "warbands/<int:pk>/rescue/<int:rival_pk>/",
        challenges.new,
        {"rescue": True},
        name="new_rescue",
    ),
    path("challenges/<int:pk>/", challenges.detail, name="challenge"),
    path("challenges/<int:pk>/accept/", challenges.accept, name="accept_challenge"),
    path("challenges/<int:pk>/decline/", challenges.decline, name="decline_challenge"),
    path("challenges/<int:pk>/withdraw/", challenges.withdraw, name="withdraw_challenge"),
    path("challenges/<int:pk>/play/", challenges.play, name="play_challenge"),
    path("campaigns/<int:pk>/scoring/", seasons.scoring, name="scoring"),
    path("campaigns/<int:pk>/season/", seasons.closing, name="season"),
    path("campaigns/<int:pk>/season/end/", seasons.end, name="end_season"),
    path("campaigns/<int:pk>/season/next/", seasons.next_season, name="next_season"),
]
