import time

from chainapp.chain.episode import Episode
from chainapp.chain.knowledge import Knowledge
from chainapp.chain.resource import Resource
from chainapp.chain.service import Service, Stage
from chainapp.chain.toolbox import Toolbox
from chainapp.core.loading import loading
from chainapp.events import Submission


def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


class Lazy(Service):
    name, stage, requires, provides = "lazy", Stage.READ, frozenset(), frozenset()

    def run(self, resource):
        with loading():
            work(0.03)
            with loading():
                work(0.03)
        work(0.005)
        return {}


def test_a_step_is_charged_for_its_work_and_not_for_loading():
    episode = Episode(Toolbox([Lazy(Knowledge())]), Resource(Submission("one", "Calm.")))
    assert 4 < episode.after("lazy").cpu_ms < 30
