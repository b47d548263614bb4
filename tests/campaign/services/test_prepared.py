import pytest
from django.db.models import Count

from campaign.models import Fighter
from campaign.prepared import prepared


def named(warbands, name):
    fighters = Fighter.objects.filter(warband__in=warbands).exclude(name=name).order_by("pk")
    return fighters.select_related("warband__owner", "captor").annotate(carried=Count("items"))


def test_each_call_gives_what_the_queryset_would(group):
    def shown(rows):
        return [
            (row.pk, row.base, row.void, row.carried, row.warband.owner.name, row.captor)
            for row in rows
        ]

    quick, ours, theirs = prepared(named), group.ours.pk, group.theirs.pk
    for warbands, name, count in (
        ([ours], "Tam", 3),
        ([theirs], "Tam", 4),
        ([ours, theirs], "'%s", 8),
        ([], "", 0),
    ):
        assert shown(quick(warbands, name)) == shown(named(warbands, name))
        assert len(quick(warbands, name)) == count


def test_a_function_that_works_on_its_argument_is_refused(db):
    with pytest.raises(TypeError, match="does not reach the query"):
        prepared(lambda pk: Fighter.objects.filter(pk=pk + 1))(5)
