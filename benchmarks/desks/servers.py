"""A PostgreSQL and a Redis of one's own. `python -m benchmarks.desks.servers COMMAND...` runs a command with them."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.desks.programs import Program, free_port, wait_for


class Servers(NamedTuple):
    database: Program
    broker: Program
    variables: dict[str, str]  # that lead a desk to them


@contextmanager
def servers() -> Iterator[Servers]:
    """Start the database and broker servers. Redis is set up as in compose.yaml."""
    with TemporaryDirectory(prefix="chainapp-servers-", ignore_cleanup_errors=True) as name:
        folder, postgres_port, redis_port = Path(name), free_port(), free_port()
        owner: dict[str, Any] = {"cwd": folder}
        if os.getuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "postgres")
            owner["user"] = "postgres"
        create = [_program("initdb"), "-D", "data", "-U", "chainapp", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8"]
        subprocess.run([*create, "--no-sync"], check=True, stdout=subprocess.DEVNULL, **owner)
        postgres = [_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", postgres_port, "-k", ""]
        redis = [_program("redis-server"), "--bind", "127.0.0.1", "--port", redis_port, "--save", ""]
        redis += ["--appendonly", "yes", "--maxmemory-policy", "noeviction"]
        with (
            Program(postgres, folder / "postgres.log", **owner) as database,
            Program(redis, folder / "redis.log", cwd=folder) as broker,
        ):
            ask = [_program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(postgres_port), "-U", "chainapp"]
            wait_for(lambda: subprocess.call([*ask, "-d", "postgres"]) == 0)
            variables = {
                "CHAINAPP_DATABASE_URL": f"postgresql://chainapp@127.0.0.1:{postgres_port}/postgres",
                "CHAINAPP_BROKER_URL": f"redis://127.0.0.1:{redis_port}/0",
            }
            try:
                yield Servers(database, broker, variables)
            finally:
                if database.process.poll() is None:  # a kill would leave its shared memory behind
                    database.process.send_signal(signal.SIGQUIT)
                    database.process.wait()


def _program(name: str) -> str:
    debian = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    if not (path := shutil.which(name, path=os.pathsep.join([*debian, *os.get_exec_path()]))):
        raise SystemExit(f"{name} is not installed. On Debian: apt-get install postgresql redis-server")
    return path


if __name__ == "__main__":
    with servers() as running:
        status = subprocess.call(sys.argv[1:], env=os.environ | running.variables)
    sys.exit(status)
