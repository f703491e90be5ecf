from importlib.metadata import EntryPoint

import pytest

from chainapp.chain import toolbox
from chainapp.chain.service import Service, Stage
from chainapp.errors import UserError


class Unfinished(Service):
    name = "unfinished"


class Whole(Unfinished):
    stage = Stage.EXTRACT
    provides = frozenset({"events"})


class Namesake(Whole):
    name = "gazetteer"


def installed_with(monkeypatch, plug_in):
    entry = EntryPoint("mine", f"{__name__}:{plug_in.__name__}", toolbox.ENTRY_POINT_GROUP)
    monkeypatch.setattr(toolbox, "entry_points", lambda group: [entry])
    return toolbox.service_classes.__wrapped__()


def test_a_package_adds_its_service(monkeypatch):
    assert Whole in installed_with(monkeypatch, Whole)


@pytest.mark.parametrize(("plug_in", "words"), [(Unfinished, "stage, provides"), (Namesake, "“gazetteer” is taken")])
def test_a_service_that_is_wrongly_declared_is_named(monkeypatch, plug_in, words):
    with pytest.raises(UserError, match=f"{plug_in.__name__} .*{words}"):
        installed_with(monkeypatch, plug_in)
