"""The text of a question in the chat."""

import contextlib
import json

from .chat import as_code
from .engine import Policy
from .server import Json

# For these kinds of request, the subject says all that the call would do.
SELF_EVIDENT = ("shell", "read", "url")


def _arguments(question: Json) -> object:
    """The tool's own, or else what the runtime's request has. An early runtime sends them as JSON text."""
    request = question["request"]
    known = request.get("args") or request.get("diff") or request.get("newFileContents")
    arguments = question["origin"].get("toolArgs", known)
    with contextlib.suppress(TypeError, ValueError, RecursionError):
        return json.loads(arguments)
    return arguments


def _shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def question_text(policy: Policy, question: Json) -> str:
    """What the call would do, and why it needs a person. The model's text is shown as code, whole."""
    request, tool = question["request"], question["origin"].get("toolName")
    subject = policy.call("subject", {"request": request})
    blocks = [f"{tool or request['kind']}: {subject}"]
    arguments = None if request["kind"] in SELF_EVIDENT else _arguments(question)
    if isinstance(arguments, dict):
        # Each has a block of its own, so that the text of one cannot pass for another.
        blocks += [f"{name}:\n{_shown(value)}" for name, value in arguments.items() if value != subject]
    elif arguments:
        blocks.append(_shown(arguments))
    blocks.append(question["forPerson"])
    lines = ([policy.call("printable", line) for line in block.split("\n")] for block in blocks)
    return "\n\n".join(as_code("\n".join(block)) for block in lines)
