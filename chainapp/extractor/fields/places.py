"""Where it happened: at a place that the text names, or just somewhere in the country of one."""

from collections import Counter, defaultdict
from math import log1p
from typing import get_args

from chainapp.events import Event, Place, Precision
from chainapp.extractor.fields.mentions import MOST_OPTIONS, best_mention, context, standing
from chainapp.extractor.frames import Frame
from chainapp.extractor.rows import Features
from chainapp.places.countries import country_name
from chainapp.places.mentions import Mention
from chainapp.text.tokens import key_of

_ROLES = ("dateline", "site", "qualifier", "other")


def is_right(place: Place | None, label: Event) -> bool:
    if place is None or label.place is None:
        return place is label.place
    return any(
        key_of(place.name) == key_of(accepted.name) and accepted.country in {place.country, None}
        for accepted in (label.place, *label.also.place)
    )


def options(frame: Frame) -> list[tuple[Place | None, Features]]:
    sentence_of = frame.clues.page.text.sentence_of
    named: dict[tuple[str, str | None], list[Mention]] = defaultdict(list)
    for mention in frame.clues.places:
        named[mention.place.name, mention.place.country].append(mention)

    def pull(mentions: list[Mention]) -> float:
        weights = (1 if mention.role == "site" else 0.3 for mention in mentions)
        return max(
            (w * frame.focus[sentence_of[m.tokens.start]] for w, m in zip(weights, mentions, strict=True)), default=0
        )

    ranked = [
        (mentions[best_mention(frame, [mention.tokens for mention in mentions])].place, mentions)
        for mentions in sorted(named.values(), key=pull, reverse=True)[:MOST_OPTIONS]
    ]
    countries = Counter(mention.place.country for mention in frame.clues.places)
    stated = {place.country for place, _ in ranked if place.precision == "country"}
    for country in dict.fromkeys(place.country for place, _ in ranked):
        if country and country not in stated:
            ranked.append((Place(country_name(country), country=country, precision="country"), []))

    dateline = next((mention.place for mention in frame.clues.places if mention.role == "dateline"), None)
    top_pull = max((pull(mentions) for _, mentions in ranked), default=0)
    town_pull = max((pull(mentions) for place, mentions in ranked if place.precision != "country"), default=0)
    shared = [dateline is None, top_pull * 2, town_pull * 2, town_pull / frame.focus[frame.anchor], log1p(len(named))]
    shared += [log1p(frame.anchor) / 2, log1p(len(frame.focus)) / 2]

    def features(place: Place | None, mentions: list[Mention], rank: int) -> Features:
        name, within, country = (place.name, place.within, place.country) if place else ("", (), "")
        inside = [pull(its) for other, its in ranked if name in other.within]
        compatriots = [pull(its) for other, its in ranked if other.country == country and other is not place]
        tokens = [mention.tokens for mention in mentions]
        best = mentions[best_mention(frame, tokens)] if mentions else None
        numbers = [
            place is None,
            *(place is not None and place.precision == precision for precision in get_args(Precision)),
            *(any(mention.role == role for mention in mentions) for role in _ROLES),
            *(best is not None and best.role == role for role in _ROLES),
            *shared,
            log1p(rank),
            pull(mentions) / (top_pull or 1),
            countries[country] / (countries.total() or 1) * 2,
            dateline is not None and dateline.country == country,
            max(inside, default=0) * 2,
            max(compatriots, default=0) * 2,
            any(other.name in within for other, _ in ranked),
            *standing(frame, tokens),
        ]
        kind = f"{place and place.precision}"
        return [
            f"is {name}",
            f"in {country}",
            f"{kind} {frame.type}",
            *(context(frame, best.tokens) if best else ()),
        ], numbers

    unknown: tuple[None, list[Mention]] = None, []
    return [(place, features(place, mentions, rank)) for rank, (place, mentions) in enumerate([*ranked, unknown])]
