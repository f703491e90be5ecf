"""One document's passage through a chain, as a Markov decision process.

An action is a string: a service's name calls it, `service.parameter=value` sets a parameter, and `stop` stops.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from resource import RUSAGE_CHILDREN, getrusage
from typing import Any, Self

from chainapp.chain.resource import Resource
from chainapp.chain.service import Service
from chainapp.chain.toolbox import Toolbox
from chainapp.core.loading import seconds_loading
from chainapp.errors import ServiceError
from chainapp.events.event import Value

STOP = "stop"


class Step(Value, frozen=True):
    """What was done, in which state, and at what cost."""

    action: str
    state: str = ""
    probability: float = 1.0
    version: str = ""
    cpu_ms: float = 0.0
    wait_ms: float = 0.0  # on a remote service
    price: float = 0.0
    error: str = ""


def setting(service: str, parameter: str, value: str) -> str:
    return f"{service}.{parameter}={value}"


@dataclass(frozen=True)
class Episode:
    """A resource and the steps taken on it so far. Immutable, so that a replay can branch from any step."""

    toolbox: Toolbox
    resource: Resource
    settings: Mapping[str, str] = field(default_factory=dict)  # by "service.parameter"
    steps: tuple[Step, ...] = ()

    @property
    def chain(self) -> list[str]:
        return [step.action for step in self.steps]

    @property
    def stopped(self) -> bool:
        return bool(self.steps) and self.steps[-1].action == STOP

    @property
    def cpu_ms(self) -> float:
        return sum(step.cpu_ms for step in self.steps)

    @property
    def elapsed_ms(self) -> float:
        return sum(step.cpu_ms + step.wait_ms for step in self.steps)

    def callable_services(self) -> list[Service]:
        """The services that have what they require, suit the resource, and come after the last one called."""
        order = list(self.toolbox)
        last = max((order.index(action) for action in self.chain if action in self.toolbox), default=-1)
        ahead = (self.toolbox[name] for name in order[last + 1 :])
        return [service for service in ahead if self._is_ready(service) and service.suits(self.resource)]

    def parameters_of(self, service: Service) -> dict[str, str]:
        chosen = self.settings
        return {name: chosen.get(f"{service.name}.{name}", values[0]) for name, values in service.parameters.items()}

    def after(self, action: str, state: str = "", probability: float = 1.0) -> Self:
        """Take any action, even a useless one: a service that lacks what it requires adds nothing."""
        step = Step(action, state, probability)
        if action in self.toolbox:
            return self._after_call(self.toolbox[action], step)
        parameter, is_setting, value = action.partition("=")
        settings = {**self.settings, parameter: value} if is_setting else self.settings
        return replace(self, settings=settings, steps=(*self.steps, step))

    def call(self, service: Service, step: Step) -> tuple[Mapping[str, Any], Step]:
        """The service's annotations, and the step with its cost. Replay overrides this to reuse results."""
        cpu, clock = _cpu_seconds(), time.perf_counter()
        try:
            service.prepare()
            cpu, clock = _cpu_seconds(), time.perf_counter()
            values = service.run(self.resource, **self.parameters_of(service))
            step = step.but(price=service.price)
            if undeclared := values.keys() - service.provides:
                raise ServiceError(f"It gave {', '.join(sorted(undeclared))}, which is not in its `provides`.")
        except ServiceError as error:
            values, step = {}, step.but(error=str(error))
        cpu_ms, clock_ms = (_cpu_seconds() - cpu) * 1000, (time.perf_counter() - clock) * 1000
        wait_ms = max(clock_ms - cpu_ms, 0) if service.remote else 0
        return values, step.but(version=service.version, cpu_ms=round(cpu_ms, 3), wait_ms=round(wait_ms, 3))

    def _after_call(self, service: Service, step: Step) -> Self:
        values, step = self.call(service, step) if self._is_ready(service) else ({}, step)
        if "events" in values:  # lists, models and remote services may give types and fields that the desk has dropped
            current = map(service.knowledge.under_current_types, values["events"])
            values = {**values, "events": tuple(map(service.knowledge.codebook.conformed, filter(None, current)))}
        resource = self.resource.annotated(values, service.name, service.version)
        return replace(self, resource=resource, steps=(*self.steps, step))

    def _is_ready(self, service: Service) -> bool:
        return all(key in self.resource for key in service.requires)


def _cpu_seconds() -> float:
    """CPU time of this process and of the programs that it has run, such as Tesseract, less its loading."""
    programs = getrusage(RUSAGE_CHILDREN)
    return time.process_time() - seconds_loading() + programs.ru_utime + programs.ru_stime
