"""Dependencies that report to their makers by default are told not to. Each test needs a process of its own."""

import os
import subprocess
import sys

import pytest

from tests.servers import reply

# Stops the import if its switch is not set by then, so that not even a failing test sends anything.
GUARD = """
import os, sys

class Guard:
    def find_spec(self, name, *_):
        assert name != "onnxruntime" or os.environ["ORT_DISABLE_TELEMETRY"] == "1", "telemetry is on"

sys.meta_path.insert(0, Guard())
"""


@pytest.fixture
def run_python(tmp_path, server):
    """In an empty home, with every library's telemetry asked for, and `server` in place of Hugging Face."""
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "HF_ENDPOINT": server.url}
    env |= {"ORT_DISABLE_TELEMETRY": "0", "HF_HUB_DISABLE_TELEMETRY": "0", "HF_XET_TELEMETRY_ENABLED": "1"}

    def run_python(code):
        result = subprocess.run([sys.executable, "-c", GUARD + code], env=env, text=True, capture_output=True)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    return run_python


@pytest.mark.parametrize("first_import", ["chainapp", "benchmarks", "workers.cli", "tests.settings"])
def test_onnxruntime_loads_with_its_telemetry_off_and_stores_no_device_id(first_import, run_python, tmp_path):
    run_python(
        f"import {first_import}, onnxruntime.datasets\n"
        "onnxruntime.InferenceSession(onnxruntime.datasets.get_example('sigmoid.onnx'))"
    )
    assert not list(tmp_path.rglob("*onnxruntime*"))


def test_a_download_asks_only_for_its_files_and_says_nothing_of_what_is_installed(run_python, server):
    server.answers = [reply("content", ETag='"1"', X_Repo_Commit="0" * 40)]
    run_python("from chainapp.extraction.trained.neural.pretrained import FROZEN; FROZEN.download()")
    assert {request.path.rpartition("/")[2] for request in server.requests} == {
        "tokenizer.json",
        "model_quantized.onnx",
    }
    for request in server.requests:
        products = {part.partition("/")[0] for part in request.headers["User-Agent"].split("; ")}
        assert products == {"unknown", "hf_hub", "python"}


def test_hf_xet_has_its_telemetry_off(run_python):
    pytest.importorskip("hf_xet", reason="hf_xet is not built for this processor")
    assert run_python("import chainapp, hf_xet; print(hf_xet.XetConfig().get('telemetry.enabled'))") == "False"
