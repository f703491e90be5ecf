from collections.abc import Mapping
from typing import Any

from django import template

from chainapp.incidents.double_counting import may_count_twice
from chainapp.registry.actors import RegisteredNames, current_names

register = template.Library()
register.filter(may_count_twice)
register.simple_tag(current_names)


@register.filter
def at(mapping: Mapping[Any, Any] | RegisteredNames, key: Any) -> Any:
    return mapping.get(key)
