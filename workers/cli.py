"""The `chainapp` command."""

import gc
import io
import os
import sys

from chainapp.errors import UserError


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "chainapp.settings"
    # Work is spread over processes. Spinning BLAS threads would only add to each document's CPU time.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # the locale's may be unable to write a name
    # By default a batch of documents or a few pages set off a full collection, which takes about 100 ms.
    gc.set_threshold(20_000)
    try:
        _dispatch(sys.argv[1:])
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        sys.exit(f"chainapp: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _dispatch(arguments: list[str]) -> None:
    import django
    from django.core.management import execute_from_command_line, get_commands, load_command_class

    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("chainapp"))
    elif arguments in ([], ["help"], ["-h"], ["--help"]):
        django.setup()
        print("usage: chainapp COMMAND [--help]\n")
        for name in sorted(name for name, app in get_commands().items() if app == "workers"):
            print(f"  {name:<16}{load_command_class('workers', name).help.partition('. ')[0].rstrip('.')}")
    else:
        execute_from_command_line(["chainapp", *arguments])
