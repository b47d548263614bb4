from recovery.battles import opening
from recovery.battles.rescues import confirm_rescue
from recovery.captives import captors
from recovery.captives.offers import accept_offer
from recovery.models import Deal
from tests.moves import OUT, capture, due, gun, offer, on_offer, refused, stash, waiting


def test_a_necromunda_captor_may_release_but_not_kill_or_loot(group):
    capture(group, "Tam")
    tam = {"actor": group.rival, "captive": group["Tam"]}
    assert on_offer(group, group.theirs) == []
    with refused(group, "cannot loot"):
        captors.loot(**tam, items=[gun(group, "Tam").key])
    captors.release(**tam)
    assert (group["Tam"].status, group.value("Tam").value) == ("active", 75)
    with refused(group, "Tam is back"):
        captors.release(**tam)


def test_a_rescued_captive_did_not_fight_in_the_rescue(group):
    capture(group, "Tam")
    battle = group.battle()
    confirm_rescue(actor=group.rival, captive=group["Tam"], battle=battle)
    assert group["Tam"].status == "active"
    assert "Tam: Experience" not in due(group, group.side(group.ours))


def test_a_rescue_needs_a_battle_that_both_fought(group):
    capture(group, "Tam")
    called_off = group.battle()
    opening.call_off(actor=group.owner, battle=called_off)
    for battle in (called_off, group.battle(group.ours)):
        with refused(group, "were not both in"):
            confirm_rescue(actor=group.rival, captive=group["Tam"], battle=battle)


def test_a_captive_cannot_be_dealt_with_until_their_step_ends(group):
    group.battle(Tam=OUT)
    group.roll("Tam", 2, 1, 2, 6, 1)
    with refused(group, "middle of a roll"):
        captors.release(actor=group.rival, captive=group["Tam"])


def test_killing_keeps_the_equipment_and_tells_the_owner(grimdark):
    capture(grimdark, "Tam")
    grimdark.answer(grimdark.theirs, name="Tam", rule="kill")
    assert (grimdark["Tam"].status, stash(grimdark, "Crows")) == ("dead", ["Tam's gun"])
    assert "Tam of Rats is dead" in waiting(grimdark.owner, "notice")


def test_looting_spoils_only_an_offer_that_includes_the_equipment(grimdark):
    capture(grimdark, "Tam", "Wick")
    whole = offer(grimdark, grimdark.ours, 50)
    bare = offer(grimdark, grimdark.ours, 20, "Wick", with_equipment=False)
    with refused(grimdark, "what Tam still carries"):
        captors.loot(
            actor=grimdark.rival, captive=grimdark["Tam"], items=[gun(grimdark, "Ash").key]
        )
    for name in ("Tam", "Wick"):
        captors.loot(actor=grimdark.rival, captive=grimdark[name], items=[gun(grimdark, name).key])
    with refused(grimdark, "Tam has been looted"):
        accept_offer(actor=grimdark.rival, offer=whole)
    accept_offer(actor=grimdark.rival, offer=bare)
    assert Deal.objects.get().credits == 20
