"""What waits for a player, across all their campaigns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.urls import reverse

from campaign.models import Notice, Side
from campaign.prepared import prepared_cursor
from recovery.models import Deal, Offer, Step

# Every page's badge runs this. As SQL it is one query that costs nothing to build.
WAITING = """
WITH seats AS (
    SELECT m.id, m.campaign_id, m.organiser FROM campaign_member m
    JOIN campaign_campaign c ON c.id = m.campaign_id
    WHERE m.account_id = %s AND NOT m.removed AND NOT c.archived
), mine AS (
    SELECT w.id FROM seats JOIN campaign_warband w ON w.campaign_id = seats.campaign_id
    WHERE (w.owner_id = seats.id OR (w.owner_id IS NULL AND seats.organiser))
      AND NOT w.void AND NOT w.disbanded
), live AS (
    SELECT o.id, o.from_captor,
           mine.id = CASE WHEN o.from_captor THEN o.owner_id ELSE o.captor_id END AS to_me
    FROM mine JOIN recovery_offer o ON o.owner_id = mine.id OR o.captor_id = mine.id
    WHERE o.state = 'open' AND NOT EXISTS (
        SELECT 1 FROM recovery_offeredcaptive oc
        JOIN campaign_fighter f ON f.id = oc.fighter_id
        JOIN campaign_warband w ON w.id = f.warband_id
        WHERE oc.offer_id = o.id AND (f.since <> oc.since OR f.void OR w.disbanded))
)
SELECT 'offer', o.id FROM live o WHERE o.to_me AND NOT EXISTS (
    SELECT 1 FROM live reply
    JOIN recovery_offeredcaptive bid ON bid.offer_id = reply.id
    JOIN recovery_offeredcaptive asked ON asked.fighter_id = bid.fighter_id
    WHERE asked.offer_id = o.id AND reply.id > o.id AND reply.from_captor <> o.from_captor)
UNION ALL
SELECT 'side', s.id FROM mine
    JOIN campaign_side s ON s.warband_id = mine.id JOIN campaign_battle b ON b.id = s.battle_id
    WHERE NOT s.finished AND NOT s.void AND s.state IN ('invited', 'joined') AND NOT b.called_off
UNION ALL
SELECT 'step', t.id FROM seats JOIN recovery_step t ON t.campaign_id = seats.campaign_id
    WHERE NOT t.void AND NOT t.done AND (t.chooser_id IS NOT NULL OR t.side_id IS NULL)
      AND COALESCE(t.chooser_id, t.warband_id) IN (SELECT id FROM mine)
UNION ALL
SELECT DISTINCT 'deal', d.id FROM mine
    JOIN recovery_deal d ON d.captor_id = mine.id OR d.owner_id = mine.id
    LEFT JOIN campaign_battle b ON b.id = d.battle_id
    WHERE NOT d.ended AND NOT d.void
      AND (d.proposer_id <> mine.id OR (d.proposer_id IS NULL AND b."over"))
UNION ALL
SELECT 'notice', n.id FROM seats JOIN campaign_notice n ON n.member_id = seats.id
"""


@dataclass(frozen=True)
class Waiting:
    text: str
    link: str
    kind: str
    id: int


def waiting_ids(user_id: int) -> list[tuple[str, int]]:
    with prepared_cursor() as cursor:
        cursor.execute(WAITING, [user_id])
        return list(cursor.fetchall())


def waiting_for(user_id: int) -> Iterator[Waiting]:
    """Offers first, then things to do, then news."""
    ids = defaultdict(list)
    for kind, id_ in waiting_ids(user_id):
        ids[kind].append(id_)
    offers = Offer.objects.filter(pk__in=ids["offer"]).select_related("captor", "owner")
    for offer in offers.prefetch_related("captives__fighter").order_by("pk"):
        names = ", ".join(map(str, offer.captives.all()))
        text = f"{offer.sender} {offer.verb} {offer.credits} for {names}"
        yield Waiting(text, f"{offer.get_absolute_url()}#counter", "offer", offer.pk)
    for side in (
        Side.objects.filter(pk__in=ids["side"]).select_related("battle", "warband").order_by("pk")
    ):
        if side.fixed:
            yield Waiting(
                f"{side.warband} has rolls to make", side.get_absolute_url(), "side", side.pk
            )
        else:
            next_up = "Roll for" if side.battle.over else "Report"
            verb = "Join" if side.state == Side.State.INVITED else next_up
            yield Waiting(f"{verb} {side.battle}", side.battle.get_absolute_url(), "side", side.pk)
    for step in Step.objects.filter(pk__in=ids["step"]).select_related("fighter", "warband"):
        link = (
            reverse("wizard", args=[step.side_id])
            if step.side_id
            else reverse("errands", args=[step.warband_id])
        )
        yield Waiting(
            f"{step.fighter or step.warband} waits for your answer", link, "step", step.pk
        )
    for deal in Deal.objects.filter(pk__in=ids["deal"]).select_related("captor", "owner"):
        yield Waiting(f"Settle {deal}", deal.get_absolute_url(), "deal", deal.pk)
    for notice in Notice.objects.filter(pk__in=ids["notice"]).select_related("by").order_by("-pk"):
        yield Waiting(
            f"{notice.by} {notice.text}" if notice.by else notice.text,
            notice.link,
            "notice",
            notice.pk,
        )
