"""Showing the numbers and rules on the policy pages."""

from collections.abc import Mapping

from django import template
from django.utils.html import format_html

from chainapp.chain.policy.learned import CONDITIONS

register = template.Library()

NONE = "–"
BEST_SHOWN = 4


@register.filter
def figure(value: float | str | None) -> str:
    """Two decimals for a small number, and fewer for a large one."""
    if not isinstance(value, int | float):  # a template passes "" for what it cannot find
        return NONE
    return f"{value:z,.{2 if abs(value) < 10 else 1 if abs(value) < 100 else 0}f}".replace("-", "−")


@register.filter
def worth(value: float | None) -> str:
    """A reward or a value, where the third decimal can decide."""
    return NONE if value is None else f"{value:z.3f}".replace("-", "−")


@register.filter
def money(price: float) -> str:
    return f"{price:,.{4 if price < 1 else 2}f}" if price else NONE


@register.filter
def share_bar(share: float) -> str:
    bar = '<svg aria-hidden="true"><rect width="{0}" height="100%"/></svg>'
    return format_html(f'<span class="share">{bar}<span>{{0}}</span></span>', f"{share:.0%}")


@register.filter
def conditions(kind: str) -> str:
    """What a document had to meet, apart from its language."""
    return " and ".join(kind.split(CONDITIONS)[1:])


@register.filter
def get(values: Mapping[str, object], key: str) -> object:
    return values.get(key)


@register.filter
def first_key(values: Mapping[str, float]) -> str:
    return next(iter(values))


@register.inclusion_tag("policy/action_values.html")
def action_values(values: Mapping[str, float], chosen: str) -> dict[str, object]:
    """The best few and the chosen one, with the rest folded away."""
    shown = {*list(values)[:BEST_SHOWN], chosen}
    return {
        "shown": [pair for pair in values.items() if pair[0] in shown],
        "folded": [pair for pair in values.items() if pair[0] not in shown],
        "chosen": chosen,
    }
