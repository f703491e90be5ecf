"""The `chainapp` command."""

import os
import sys

from chainapp.errors import UserError


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "chainapp.settings"
    # Work is spread over processes. Spinning BLAS threads would only add to each document's CPU time.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(["chainapp", *sys.argv[1:]])
    except UserError as error:
        sys.exit(f"chainapp: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
