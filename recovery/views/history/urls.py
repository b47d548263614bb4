from django.urls import path

from recovery.views.history import journal, rolls, voiding

urlpatterns = [
    path("campaigns/<int:pk>/rolls/", rolls.index, name="rolls"),
    path("campaigns/<int:pk>/journal/", journal.index, name="journal"),
    path("campaigns/<int:pk>/verify/", journal.verify, name="verify"),
    path("entries/<int:pk>/", journal.entry, name="entry"),
    path("steps/<int:pk>/", journal.step, name="step"),
    path("entries/<int:pk>/void/", voiding.entry, name="void_entry"),
    path("steps/<int:pk>/void/", voiding.step, name="void_step"),
    path("battles/<int:pk>/void/", voiding.battle, name="void_battle"),
]
