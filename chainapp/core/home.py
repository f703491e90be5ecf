"""The folder that holds a desk's state."""

import os
from pathlib import Path


def home(*parts: str) -> Path:
    """A folder under CHAINAPP_HOME, made on first use and closed to other users."""
    root = Path(os.environ.get("CHAINAPP_HOME") or "~/.chainapp").expanduser().resolve()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = root.joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cache_folder() -> Path:
    """The folder for what can be built or downloaded again. Desks on one machine share it, and backups skip it."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "chainapp"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
