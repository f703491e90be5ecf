"""Finding the services that are installed."""

import inspect
import pkgutil
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import Self

from chainapp.chain.knowledge import Knowledge
from chainapp.chain.service import Service
from chainapp.errors import UserError

ENTRY_POINT_GROUP = "chainapp.services"


@cache
def service_classes() -> tuple[type[Service], ...]:
    """The services in chainapp/services/, and those that other packages name in an entry point."""
    package = import_module("chainapp.services")
    modules = [import_module(f"{package.__name__}.{found.name}") for found in pkgutil.iter_modules(package.__path__)]
    built_in = [
        member
        for module in modules
        for _, member in inspect.getmembers(module, inspect.isclass)
        if issubclass(member, Service) and member.__module__ == module.__name__ and not inspect.isabstract(member)
    ]
    by_name = {service.name: service for service in built_in}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        service = entry.load()
        if lacking := [member for member in ("name", "stage", "provides") if not hasattr(service, member)]:
            raise UserError(f"The service {entry.value} has to declare: {', '.join(lacking)}.")
        if by_name.setdefault(service.name, service) is not service:
            raise UserError(f"The service {entry.value} needs another name, since “{service.name}” is taken.")
    return tuple(by_name.values())


class Toolbox(Mapping[str, Service]):
    """The services that can run, by name, in the order of their stages."""

    def __init__(self, services: Iterable[Service]) -> None:
        ordered = sorted(services, key=lambda service: (service.stage, service.name))
        self.missing = {service.name: cause for service in ordered if (cause := service.missing())}
        self._services = {service.name: service for service in ordered if service.name not in self.missing}

    @classmethod
    def installed(cls, knowledge: Knowledge) -> Self:
        return cls(service(knowledge) for service in service_classes())

    def __getitem__(self, name: str) -> Service:
        return self._services[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._services)

    def __len__(self) -> int:
        return len(self._services)
