"""The product's settings, in a home that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["CHAINAPP_HOME"] = tempfile.mkdtemp(prefix="chainapp-tests-")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
atexit.register(shutil.rmtree, os.environ["CHAINAPP_HOME"], ignore_errors=True)

from chainapp.settings import *  # noqa: E402, F403
from chainapp.settings import DATABASES, HOME  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}  # a real file, with real locking
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
