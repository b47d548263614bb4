"""Who must be told of an action."""

from campaign.models import Member, Notice


class Outbox:
    def __init__(self, actor: Member) -> None:
        self._actor = actor
        self._notices: dict[tuple[int, str, str], Member | None] = {}

    def notify(
        self, member_id: int | None, text: str, link: str, *, by: Member | None = None
    ) -> None:
        """Tell a member, unless it is their own doing. With `by`, the text follows that name."""
        if member_id and member_id != self._actor.pk:
            self._notices[member_id, text, link] = by

    def send(self) -> None:
        for (member_id, text, link), by in self._notices.items():
            Notice.objects.get_or_create(member_id=member_id, text=text, link=link, by=by)
