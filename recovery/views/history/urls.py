from django.urls import path

from recovery.views import voiding
from recovery.views.history import fairness, journal, rolls, verifying

urlpatterns = [
    path("campaigns/<int:pk>/rolls/", rolls.index, name="rolls"),
    path("campaigns/<int:pk>/rolls.csv", rolls.as_csv, name="rolls_csv"),
    path("campaigns/<int:pk>/rolls/new/", rolls.free, name="free_roll"),
    path("campaigns/<int:pk>/rolls/on/<slug:table_id>/", rolls.on_table, name="roll_on_table"),
    path("campaigns/<int:pk>/fairness/", fairness.fairness, name="fairness"),
    path("campaigns/<int:pk>/journal/", journal.index, name="journal"),
    path("campaigns/<int:pk>/verify/", verifying.index, name="verify"),
    path("entries/<int:pk>/", journal.entry, name="entry"),
    path("steps/<int:pk>/", journal.step, name="step"),
    path("entries/<int:pk>/void/", voiding.entry, name="void_entry"),
    path("steps/<int:pk>/void/", voiding.step, name="void_step"),
    path("battles/<int:pk>/void/", voiding.battle, name="void_battle"),
    path("battles/<int:pk>/delete/", voiding.delete, name="delete_battle"),
]
