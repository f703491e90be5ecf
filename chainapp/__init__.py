"""Events, the chain of services, what a desk stores, and how it learns from reviews."""

import os

# These libraries report to their makers by default, and read their switches once, as they load. Setting them here
# comes before any of our modules can import one, and child processes inherit them.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",  # onnxruntime. Its disable_telemetry_events() comes too late for the first event
    HF_HUB_DISABLE_TELEMETRY="1",  # huggingface_hub
    HF_XET_TELEMETRY_ENABLED="0",  # hf_xet, which huggingface_hub downloads with
)
