"""Inputs with their right answers, one JSON object a line. The labels are model-labelled."""

import json
from pathlib import Path


def load(name):
    text = Path(__file__).with_name(f"{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]
