"""A service that real workers load by its entry point, and that does what a document's first word says."""

import ctypes
import re
import signal
import time

from chainapp.chain.service import Service, Stage


class Hazard(Service):
    name, stage, provides = "hazard", Stage.IDENTIFY, frozenset({"title"})

    def run(self, resource):
        match resource.text.split()[0]:
            case "crash":
                ctypes.string_at(0)
            case "hang":
                if signal.alarm(0):  # bring the worker's own time limit forward, if it has set one
                    signal.alarm(1)
                re.match("(a+)+b", "a" * 100)
            case "wait":
                time.sleep(600)
        model = self.knowledge.models.get(self.name)
        return {"title": model.read().decode() if model else "no model"}
