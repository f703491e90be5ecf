"""The register of actors: their aliases, and merges that can be undone."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from chainapp.chain.knowledge import Knowledge
from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.events.comparison import LONGEST_NAME, index_key
from chainapp.jobs.queue import enqueue
from chainapp.models import Actor, ActorAlias, Document, Mention
from chainapp.registry.knowledge import current_knowledge, knowledge_changed


class RegisteredNames:
    """The register's name for each wording. The `actor` in a stored event is only as it was when that was read."""

    def __init__(self, actors: Mapping[str, str], fields: Collection[str] = ()) -> None:
        self._fields = fields  # the desk's own that hold an actor
        self._by_key = {index_key(alias): name for alias, name in actors.items()}

    def get(self, wording: str) -> str | None:
        return self._by_key.get(index_key(wording)) if self._by_key else None

    def applied(self, event: Event) -> Event:
        participants = tuple(one.but(actor=self.get(one.name)) for one in event.participants)
        return event.but(participants=participants, fields=self._in_fields(event.fields))

    def _in_fields(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: (name in self._fields and value and self.get(str(value))) or value for name, value in values.items()
        }

    def applied_to_json(self, data: dict[str, Any]) -> dict[str, Any]:
        if "fields" in data:
            data = data | {"fields": self._in_fields(data["fields"])}
        if not data.get("participants"):
            return data
        return data | {"participants": self.applied(Event.from_json(data)).to_json()["participants"]}


def current_names() -> RegisteredNames:
    return _names(current_knowledge())


@lru_cache(maxsize=1)
def _names(knowledge: Knowledge) -> RegisteredNames:
    every = (*knowledge.codebook.fields, *knowledge.codebook.retired_fields)
    return RegisteredNames(knowledge.actors, {field.name for field in every if field.kind == "actor"})


def find(name: str) -> Actor | None:
    """The actor that goes by this name or alias."""
    return Actor.objects.filter(aliases__key=index_key(name)).first()


def named(name: str) -> Actor:
    if not (actor := find(name)):
        raise UserError(f"The register has no actor called “{name}”.")
    return actor


def search(prefix: str) -> QuerySet[Actor]:
    """The actors that have an alias with a word that starts like this, by name."""
    key = index_key(prefix)
    aliases = ActorAlias.objects.filter(Q(key__startswith=key) | Q(key__contains=f" {key}"))
    return Actor.objects.filter(pk__in=aliases.values("actor")).order_by("name", "pk")


def complete(prefix: str, limit: int = 8) -> list[str]:
    return list(search(prefix).values_list("name", flat=True)[:limit])


@transaction.atomic
def learn(name: str, aliases: Iterable[str] = (), document: Document | None = None) -> Actor | None:
    """Register what a review showed. It never takes an alias from another actor, and skips what cannot be a name."""
    if not _can_be_name(name):
        return None
    actor = find(name) or Actor.objects.create(name=_cleaned(name))
    origin = _alias(actor, name, document).origin  # so that undoing a merge takes them back along with the name
    for wording in filter(_can_be_name, aliases):
        _alias(actor, wording, document, origin)
    return actor


@transaction.atomic
def unlearn(aliases: Collection[ActorAlias]) -> bool:
    """Remove learned aliases.

    An actor goes with its own name, and both stay if anything else has added to it. True if any alias went.
    """
    own_names = [alias for alias in aliases if alias.key == index_key(alias.origin.name)]
    gone, _ = ActorAlias.objects.filter(pk__in=[alias.pk for alias in aliases if alias not in own_names]).delete()
    unmerged = Actor.objects.filter(pk__in=[alias.origin_id for alias in own_names], merged_into=None, absorbed=None)
    for actor in unmerged:
        if actor.aliases.count() == 1:
            gone += actor.delete()[0]
    if gone:
        knowledge_changed()
    return bool(gone)


@transaction.atomic
def add(name: str) -> Actor:
    actor = Actor.objects.create(name=_cleaned(name))
    add_alias(actor, name)
    return actor


@transaction.atomic
def add_alias(actor: Actor, wording: str) -> None:
    alias = _alias(_standing(actor), _cleaned(wording))
    if alias.actor != actor:
        raise UserError(f"“{alias.wording}” already means {alias.actor}. If they are the same, merge them.")
    ActorAlias.objects.filter(pk=alias.pk).update(taught_by=None)  # once typed, it outlasts the review that taught it


@transaction.atomic
def remove_alias(actor: Actor, wording: str) -> None:
    if not (alias := actor.aliases.filter(key=index_key(wording)).first()):
        return
    if alias.key == index_key(alias.origin.name):
        raise UserError(f"“{alias.wording}” is an actor's own name. Rename the actor, or undo its merge.")
    alias.delete()
    _reconcile_again([alias.key])
    knowledge_changed()


@transaction.atomic
def rename(actor: Actor, name: str) -> None:
    """Rename an actor. The old name stays as an alias, so that events which use it are still found."""
    add_alias(actor, name)
    if not ActorAlias.objects.filter(key=index_key(name), origin=actor).exists():
        raise UserError(f"“{name}” came with a merged actor. Undo that merge, and merge the other way round.")
    actor.name = _cleaned(name)
    actor.save(update_fields=["name"])
    knowledge_changed()


@transaction.atomic
def remove(actor: Actor) -> None:
    """Delete an actor from the register. Events keep their wording."""
    if actor.absorbed.exists():
        raise UserError(f"Undo the merges into {actor} first.")
    _reconcile_again(_keys(actor))
    _standing(actor).delete()
    knowledge_changed()


@transaction.atomic
def merge(actor: Actor, into: Actor) -> None:
    """Point one actor's aliases at another. No event is rewritten, which is why `unmerge` loses nothing."""
    if actor == into:
        raise UserError("An actor cannot be merged into itself.")
    knowledge_changed()  # first, as its row lock keeps two merges from making a loop
    Actor.objects.filter(pk=_standing(actor).pk).update(merged_into=_standing(into))
    _reconcile_again(_keys(actor))
    actor.aliases.update(actor=into)


@transaction.atomic
def unmerge(actor: Actor) -> None:
    """Undo a merge: the actor gets back its aliases, and those of the actors that had been merged into it."""
    knowledge_changed()
    family = generation = [actor.pk]
    while generation := list(Actor.objects.filter(merged_into__in=generation).values_list("pk", flat=True)):
        family = family + generation
    Actor.objects.filter(pk=actor.pk).update(merged_into=None)
    ActorAlias.objects.filter(origin__in=family).update(actor=actor)
    _reconcile_again(_keys(actor))


def _standing(actor: Actor) -> Actor:
    actor.refresh_from_db()
    if actor.merged_into:
        raise UserError(f"{actor} has been merged into {actor.merged_into}.")
    return actor


def _alias(actor: Actor, wording: str, taught_by: Document | None = None, origin: Actor | None = None) -> ActorAlias:
    fields = {"wording": _cleaned(wording), "actor": actor, "origin": origin or actor, "taught_by": taught_by}
    alias, is_new = ActorAlias.objects.get_or_create(key=index_key(wording), defaults=fields)
    if is_new:
        knowledge_changed()
        _reconcile_again([alias.key])
    return alias


def _reconcile_again(keys: Iterable[str]) -> None:
    """Queue the incidents of several reports that use these names, since which of the reports agree has changed."""
    mentions = Mention.objects.filter(key__in=list(keys), event__combined__isnull=False)
    enqueue("group", mentions.values_list("event__document", flat=True))


def _keys(actor: Actor) -> Iterable[str]:
    return actor.aliases.values_list("key", flat=True)


def _can_be_name(name: str) -> bool:
    return len(name) <= LONGEST_NAME and bool(index_key(name))


def _cleaned(name: str) -> str:
    if not _can_be_name(name):
        raise UserError(f"A name needs a letter or a digit, and may be at most {LONGEST_NAME} characters long.")
    return " ".join(name.replace("\0", " ").split())
