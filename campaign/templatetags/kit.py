"""Weapons, kit and types in words. There are many on a page, so they are put together in Python."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from django import template
from django.utils.html import escape, format_html, format_html_join
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe

from campaign.models import Campaign, Fighter, Item, id_of
from campaign.models.addresses import row_url
from rulesets.core import fighters as values
from rulesets.core.armoury import Armoury, Mode, Ware
from rulesets.core.game import Game
from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import FighterType
from rulesets.core.ruleset import Ruleset

register = template.Library()
AnyItem = Item | values.Item


@register.filter
def item_effects(item: AnyItem, game: Game) -> str:
    effects = [f"{game.stats[name].label} {change:+}" for name, change in item.modifiers.items()]
    if fitting := game.fitting(item.offsets):
        effects.append(fitting.label)
    return ", ".join(filter(None, [game.implants.get(item.kind), *effects]))


@register.filter
@lru_cache(maxsize=4096)
def ware_lines(ware: Ware) -> SafeString:
    """A ware's profiles, keywords and note, as HTML."""
    note = format_html("<small>{}</small>", ware.note) if ware.note else ""
    return mark_safe("".join(map(_mode, ware.modes)) + note)  # noqa: S308 - escaped parts


def _mode(mode: Mode) -> SafeString:
    if not (mode.profile or mode.keywords):
        return SafeString()
    return format_html(
        '<small class="mode">{}{} {}</small>',
        format_html("<i>{}</i> ", mode.mode) if mode.mode else "",
        format_html_join(" ", "<span>{}</span>", zip(mode.profile)),
        format_html("<i>{}</i>", "; ".join(mode.keywords)) if mode.keywords else "",
    )


@lru_cache(maxsize=4096)
def _item_lines(armoury: Armoury, row_id: str) -> str:
    return "".join(map(ware_lines, reversed(armoury.counts_as(row_id))))


@register.simple_tag
def item_lines(item: AnyItem, game: Ruleset, armoury: Armoury) -> SafeString:
    """An item's profile and keywords from the armoury, and its own effects, as HTML."""
    has_effects = item.kind or item.modifiers or item.offsets
    effects = format_html("<small>{}</small>", item_effects(item, game)) if has_effects else ""
    return mark_safe(_item_lines(armoury, item.row_id) + effects)  # noqa: S308 - escaped parts


@register.simple_tag
def kit(
    items: Iterable[values.Item], game: Ruleset, armoury: Armoury, in_campaign: int = 0
) -> SafeString:
    """A fighter's items. Given the campaign's id, each leads to its own page."""
    counts: Counter[tuple[str, SafeString]] = Counter()
    keys = {}
    for item in items:
        counts[alike := (item.name, item_lines(item, game, armoury))] += 1
        keys[alike] = item.key
    rows = []
    for (name, lines), count in counts.items():
        times = f" ×{count}" if count > 1 else ""
        inside = f"<b>{escape(name)}{times}</b>{lines}"
        if in_campaign:
            link = row_url("item", id_of(in_campaign, keys[name, lines]))
            inside = f'<a href="{link}">{inside}</a>'
        rows.append(f"<li{'' if lines else ' class=bare'}>{inside}</li>")
    return mark_safe(f'<ul class="kit">{"".join(rows)}</ul>' if rows else "")  # noqa: S308 - escaped


@register.simple_tag
def side_questions(items: Iterable[values.Item], campaign: Campaign) -> SafeString:
    """A list item, with a link, for each of a fighter's items whose side is not yet given."""
    fittings = campaign.game.fittings
    return format_html_join(
        "",
        '<li><a href="{}"><span class="tag bad">Which side is {} on?</span></a></li>',
        (
            (row_url("item", id_of(campaign.pk, item.key)), item.name)
            for item in items
            if fittings
            and fittings.sides_for(item.row_id, item.offsets)
            and campaign.rules.in_play(fittings)
        ),
    )


@register.simple_tag
def listed_ware(ware: Ware, rules: HouseRules, edit: str) -> SafeString:
    """A row of the armoury's own page. With `edit`, each of its modes leads there."""
    effects = item_effects(ware.item(), rules.game)
    users = f"For: {', '.join(map(rules.user_name, ware.users))}" if ware.users else ""
    details = ["Rare" if ware.rare else "", users, effects, ware.note]
    rows = []
    for mode in ware.modes:
        inside = format_html(
            '<span class="split"><b>{}</b><span>{}</span></span>{}<small>{}</small>',
            ware.name,
            ware.price,
            _mode(mode),
            ". ".join(filter(None, details)),
        )
        query = urlencode({"name": ware.name, "mode": mode.mode})
        frame = '<li><a href="{1}?{2}">{0}</a></li>' if edit else "<li><div>{0}</div></li>"
        rows.append(format_html(frame, inside, edit, query))
    return mark_safe("".join(rows))  # noqa: S308 - escaped parts


@register.filter
def type_profile(kind: FighterType, game: Ruleset) -> str:
    return " ".join(
        f"{game.stats[name].label}\N{NO-BREAK SPACE}{value}" for name, value in kind.stats.items()
    )


@register.filter
def type_name(fighter: Fighter | values.Fighter, campaign: Campaign) -> str:
    return campaign.rules.type_by_id(fighter.type).name


@register.filter
def type_rules(kind: FighterType, campaign: Campaign) -> str:
    game, rules = campaign.game, campaign.rules
    said = {
        f"Hired for {kind.fee} a {game.words.battle}": kind.fee,
        "Leads": kind.leads,
        f"At least {kind.least}": kind.least,
        f"At most {kind.at_most}": kind.at_most,
        f"Starts with {kind.experience} experience": kind.experience,
        "Gains no experience": game.advancement and not kind.learns,
        "Works a territory": game.territories and kind.works,
        "Does not fight": not kind.fights,
        f"Equips as {rules.type_index.name_for(kind.equips_as)}": kind.equips_as,
        f"Has a free {', '.join(map(rules.armoury.name_for, kind.free_kit))}": kind.free_kit,
    }
    return " ".join(f"{text}." for text, applies in said.items() if applies)
