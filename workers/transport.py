"""The broker that needs no server: kombu's folder of messages, made safe against kills and a full disk."""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # Fan-out needs tables in files, which a kill can leave half written.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        """Write, then rename, so that no reader meets half a message."""
        path = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.{queue}.msg")
        draft = path.with_suffix(".draft")
        try:
            draft.write_text(dumps(payload))
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """The reader that deletes a message has it. kombu's own would first copy it to another disk."""
        for message in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            with suppress(FileNotFoundError, ValueError):  # taken by another reader, or emptied by a power cut
                content = message.read_bytes()
                message.unlink()
                return loads(content)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
