"""A name that shows nothing is refused, as an empty one is."""

import pytest
from django.urls import reverse

from accounts.forms import SignUpForm
from campaign.models import Campaign
from tests.cast import PASSWORD, client_for
from tests.moves import gun


@pytest.mark.parametrize("blank", ["\u200b", "\ufeff \u2060\u200d", "\u3164", "\u2800\ufe0f"])
def test_no_kind_of_name_can_be_invisible(group, blank):
    campaign, ours, client = group.campaign_id, group.ours.pk, client_for(group.organiser)
    head = group.campaign.head
    forms = [
        ("new_campaign", [], {"name": blank, "ruleset": "necromunda"}),
        ("new_warband", [campaign], {"name": blank, "credits": 1000}),
        ("edit_warband", [ours], {"name": blank}),
        ("hire_typed", [ours], {"name": blank, "type": "Ganger"}),
        ("buy_other", [ours], {"name": blank, "cost": 1}),
        ("buy_other", [ours], {"name": f"{blank} (5)"}),
        ("edit_item", [gun(group, "Tam").pk], {"name": blank}),
        ("add_territory", [ours], {"name": blank, "income": "10"}),
        ("add_table", [campaign], {"title": blank, "lines": "Rain"}),
        ("add_table", [campaign], {"title": "Weather", "lines": f"{blank}: Wet"}),
        ("edit_list", [campaign, "armoury"], {"name": blank}),
        ("paste_list", [campaign, "types"], {"rows": f"Name,Cost\n{blank},5"}),
    ]

    for page, args, data in forms:
        answer = client.post(reverse(page, args=args), data)
        assert answer.status_code != 302, (page, data)
        assert 'name="seen"' not in answer.text
        assert 'name="previewed"' not in answer.text
    client.post(reverse("hire", args=[ours]), {"fighter": group["Tam"].pk, "name": blank})

    assert (group.campaign.head, Campaign.objects.count()) == (head, 1)
    assert "username" in SignUpForm({"username": blank, "password": PASSWORD}).errors


def test_a_name_may_have_invisible_characters_among_others(group):
    name = "Rats \U0001f3f4\u200d\u2620\ufe0f"
    client_for(group.owner).post(reverse("edit_warband", args=[group.ours.pk]), {"name": name})

    assert group[name] == group.ours
