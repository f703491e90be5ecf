"""The product's settings, in a home that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["CHAINAPP_HOME"] = tempfile.mkdtemp(prefix="chainapp-tests-")
# The same services on every machine, whatever it has downloaded.
os.environ |= {"CHAINAPP_NEURAL_MODEL": f"{os.environ['CHAINAPP_HOME']}/no-models", "HF_HUB_OFFLINE": "1"}
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
atexit.register(shutil.rmtree, os.environ["CHAINAPP_HOME"], ignore_errors=True)
if broker := os.environ.get("CHAINAPP_BROKER_URL"):  # parallel runs must not take each other's messages
    os.environ["CHAINAPP_BROKER_URL"] = (
        f"{broker.rpartition('/')[0]}/{os.environ.get('PYTEST_XDIST_WORKER', 'gw0')[2:]}"
    )

from chainapp.settings import *  # noqa: E402, F403
from chainapp.settings import DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}  # a real file, which workers can share
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
