"""One event from the accounts of an incident: analysts' values, then the agent's, then the confidence rule."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from chainapp.events import ROLES, Answers, Event, Taxonomy
from chainapp.events.comparison import same_place
from chainapp.incidents.fields import FIELDS, POOLED, TOLLS, agree, distinct, span_of, value_of, with_value
from chainapp.incidents.report_text import Account

COPIED = 0.6  # of the shorter text's pairs of words
TOLL_HALF_LIFE = datetime.timedelta(hours=6)
_MOST_RANKED = 20  # values, so that the work grows with the number of reports and not with its square
_PLACE_SURENESS = {"exact": 1, "town": 1, "near": 0.7, "province": 0.4, "country": 0.2, None: 0.2}


@dataclass(frozen=True)
class Dossier:
    accounts: Sequence[Account]
    types: Taxonomy
    held: Mapping[str, Event] = field(default_factory=dict)  # a field that an analyst set -> an event with that value
    accepted: Collection[int] = ()  # accounts
    picks: Mapping[str, int] = field(default_factory=dict)  # a field -> the account that the agent took it from

    @cached_property
    def source_of(self) -> dict[int, int]:
        """A number for each account, the fullest first. Copies of one story have the same."""
        stories: list[frozenset[int]] = []
        numbers = {}
        for account in sorted(self.accounts, key=lambda one: one.fullness, reverse=True):
            pairs = account.body_pairs
            copied = (n for n, story in enumerate(stories) if pairs and len(pairs & story) >= COPIED * len(pairs))
            numbers[account.id] = next(copied, len(stories))
            if numbers[account.id] == len(stories):
                stories.append(pairs)
        return numbers

    def sources(self, accounts: Sequence[Account]) -> int:
        return len({self.source_of[account.id] for account in accounts})

    @cached_property
    def event(self) -> Event:
        """Its spans point into several texts."""
        confidence = max((account.event.confidence or 0 for account in self.accounts), default=0) or None
        event = self.accounts[0].event.but(confidence=confidence, runners_up=Answers(), also=Answers())
        for name in FIELDS:
            event = with_value(event, name, self._donor(name))
        return event.but(unlabelled=frozenset())

    def stating(self, name: str) -> list[Account]:
        return [account for account in self.accounts if value_of(account.event, name) is not None]

    def basis(self, name: str) -> str:
        """Whose choice the field's value is."""
        if name in self.held:
            return "set"
        if any(account.id in self.accepted for account in self.stating(name)):
            return "accepted"
        return "agent" if self._picked(name) else "rule"

    def toll_range(self, name: str) -> tuple[int, int] | None:
        """A 0 that no words state is an extractor's guess, and bounds nothing."""
        stated = (one.event for one in self.stating(name) if getattr(one.event, name) or span_of(one.event, name))
        counts = [count for event in (self.event, *stated) if (count := getattr(event, name)) is not None]
        return (min(counts), max(counts)) if counts else None

    def supports(self, one: Event, claimed: Event, name: str) -> bool:
        """A report of an attack supports a bombing."""
        return one.type in self.types.lineage(claimed.type) if name == "type" else agree(one, claimed, name)

    def _donor(self, name: str) -> Event:
        if name in self.held:
            return self.held[name]
        stating = self.stating(name)
        accepted = [account for account in stating if account.id in self.accepted]
        if name in POOLED or not stating:
            named = (one for account in accepted or stating for one in value_of(account.event, name))
            return Event("", participants=distinct(named))
        donor = (self._surest(accepted, name) if accepted else self._picked(name) or self._surest(stating, name)).event
        if name == "place" and donor.place and donor.place.lat is None:  # another report may have it on the map
            located = (one.event for one in stating if one.event.place and one.event.place.lat is not None)
            return next((event for event in located if event.place and same_place(event.place, donor.place)), donor)
        return donor

    def _picked(self, name: str) -> Account | None:
        """The agent reads only a few reports, so it does not overrule a toll that was published later."""
        stating = self.stating(name)
        picked = next((account for account in stating if account.id == self.picks.get(name)), None)
        return None if picked and name in TOLLS and _freshness(stating)[picked.id] < 1 else picked

    def _surest(self, stating: Sequence[Account], name: str) -> Account:
        """The confidence rule: a value's own sureness, times that of the independent sources which agree with it."""
        fresh = _freshness(stating) if name in TOLLS else {}
        weight = {one.id: sureness(one.event, name) * fresh.get(one.id, 1) for one in stating}

        def rank(account: Account) -> tuple[float, ...]:
            support: dict[int, float] = {}
            for other in stating:
                if self.supports(other.event, account.event, name):
                    source = self.source_of[other.id]
                    support[source] = max(support.get(source, 0), weight[other.id])
            return weight[account.id] * sum(support.values()), *account.fullness

        return max(sorted(stating, key=lambda one: -weight[one.id])[:_MOST_RANKED], key=rank)


def sureness(event: Event, name: str) -> float:
    """From 0 to 1. Extractors give one confidence for a whole event, so it is lowered for a vague or disputed value."""
    value = value_of(event, name)
    if value is None:
        return 0
    if name == "date":
        exactness = 0.2 if value.start is None else 1 if value.start == value.end else 0.5
    elif name == "place":
        exactness = _PLACE_SURENESS[value.precision]
    elif name in ROLES:
        exactness = 1 if value[0].actor or value[0].name[:1].isupper() else 0.4
    else:
        exactness = 1 if value or span_of(event, name) else 0.3  # a 0 that no words state
    rivals = 0 if name in ROLES else len(getattr(event.runners_up, name))
    return (event.confidence or 1) * exactness / (1 + rivals / 4)


def _freshness(accounts: Sequence[Account]) -> dict[int, float]:
    """1 for the latest and for the undated, because tolls are revised."""
    latest = max((account.time for account in accounts if account.time), default=None)
    return {one.id: 0.5 ** ((latest - one.time) / TOLL_HALF_LIFE) if latest and one.time else 1 for one in accounts}
