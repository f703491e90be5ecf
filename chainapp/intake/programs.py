"""Running another program on a document."""

import os
import signal
from collections.abc import Mapping, Sequence
from subprocess import PIPE, Popen, TimeoutExpired

from chainapp.errors import ServiceError


def output_of(
    command: Sequence[str], given: bytes = b"", seconds: float = 120, environment: Mapping[str, str] | None = None
) -> str:
    try:
        # A group of its own, because Apertium is a script whose children would outlive it.
        with Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, process_group=0) as process:
            try:
                output, complaint = process.communicate(given, timeout=seconds)
            except TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise ServiceError(f"{command[0]} took more than {seconds:g} seconds.") from None
    except OSError as error:
        raise ServiceError(f"{command[0]} could not be started: {error.strerror}.") from None
    if process.returncode:
        raise ServiceError(f"{command[0]} failed: {complaint.decode(errors='replace').strip()[-200:]}")
    return output.decode(errors="replace")
