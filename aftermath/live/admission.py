"""Which screens may still be sent anything."""

from collections.abc import Collection

from django.contrib.sessions.models import Session
from django.utils import timezone

from aftermath.live.screens import Screen
from campaign.models import Member

MEMBERS = Member.objects.filter(removed=False, account__is_active=True)


def admitted(screens: Collection[Screen]) -> set[Screen]:
    """The screens whose member is still in the campaign, and signed in with the same password."""
    members = MEMBERS.filter(pk__in={screen.member_id for screen in screens})
    passwords = dict(members.values_list("pk", "account__password"))
    keys = {screen.session_key for screen in screens}
    sessions = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
    signed_in = set(sessions.values_list("pk", flat=True))
    return {
        screen
        for screen in screens
        if screen.session_key in signed_in
        and passwords.get(screen.member_id) == screen.password_hash
    }
