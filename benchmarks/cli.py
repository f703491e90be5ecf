"""The command line that every benchmark shares."""

import argparse
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def parser(description: str | None, needs_corpora: bool = True) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--corpora", type=Path, required=needs_corpora, help="the folder of labelled corpora")
    arguments.add_argument("--split", default="dev", help="the split to report on")
    return arguments


def report(figures: Mapping[str, Any]) -> None:
    print(json.dumps(figures))
