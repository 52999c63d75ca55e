"""Reads cases as JSON on standard input, and prints what the Python binding answers for each."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "src/python"))

from engine import Engine, Policy, SystemDisk  # noqa: E402


class RecordedDisk:
    """Answers as another host's disk did. A question that was not asked there is an error."""

    def __init__(self, answers):
        self.answers = answers

    def kind(self, path):
        return self.answers[f"kind {path}"]

    def link_target(self, path):
        return self.answers[f"linkTarget {path}"]

    def entries(self, path):
        return self.answers[f"list {path}"]

    def read(self, path, limit):
        content = self.answers[f"read {path}"]
        return None if content is None else content.encode()


def answer(case):
    recorded = case.get("disk")
    disk = None if recorded is None else SystemDisk() if recorded == "system" else RecordedDisk(recorded)
    policy = Policy(engine, case["valves"], case.get("options"))
    if "event" in case:
        return policy.call(case.get("call", "session"), case["event"], disk)
    asked = (case["request"], case.get("context"), disk)
    return {"decision": policy.decide(*asked), "explanation": policy.explain(*asked)}


engine = Engine((ROOT / "dist/valvegate.wasm").read_bytes())
cases = json.load(sys.stdin)
# A session's events must come in order.
with ThreadPoolExecutor(1 if "event" in cases[0] else 4) as threads:
    json.dump(list(threads.map(answer, cases)), sys.stdout)
