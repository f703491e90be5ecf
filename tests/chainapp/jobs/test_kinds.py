import inspect
from typing import get_args

import pytest
from django.utils.module_loading import import_string

from chainapp.jobs.kinds import KINDS, KindName


def test_every_name_has_a_kind():
    assert set(KINDS) == set(get_args(KindName))


@pytest.mark.parametrize("kind", KINDS.values(), ids=list(KINDS))
def test_handlers_exist_and_take_what_they_are_given(kind):
    inspect.signature(import_string(kind.handler)).bind(["a key"])
    if kind.gave_up:
        inspect.signature(import_string(kind.gave_up)).bind("a key", "a cause")
