"""Passes one session's events to the engine, and does what each step asks for. src/session is the other side."""

import copy
import uuid
from dataclasses import dataclass, field
from typing import Any

from .chat import Chat, log
from .engine import Policy, SystemDisk, encode_json
from .question import question_text
from .sdk import plain_request, request_of, typed_reply
from .server import Json, append_record, result_of
from .workers import Worker

HOOK_FIELDS = ("toolName", "toolArgs", "toolCallId", "workingDirectory", "cwd")
# The cause goes to the chat and the server's log alone: it may hold what the model should not see.
FAILED = "the permission check failed"


@dataclass
class Turn:
    """What holds for one message."""

    chat: Chat
    worker: Worker
    policy: Policy
    settings: Json
    log_file: str
    answer_seconds: float
    notices: list[str]
    excluded_tool: str | None = None
    hidden_skills: list[str] = field(default_factory=list)
    hint: str | None = None
    # The fields that all of its records share.
    record_ending: bytes = b""
    # The engine reads a session's settings once, so each message has a name of its own.
    name: str = field(default_factory=lambda: uuid.uuid4().hex)


class GuardedSession:
    def __init__(self, turn: Turn, options: Json, states: dict[str, str]) -> None:
        """`states` lasts as long as the runtime, whose shells it describes."""
        self.turn = turn
        self.sdk_session: Any = None
        self._states = states
        self._own_hook = (options.get("hooks") or {}).get("on_pre_tool_use")
        self._own_handler = options.get("on_permission_request")

    async def on_pre_tool_use(self, use: Json, invocation: Json) -> Any:
        """It never raises: the SDK would let the tool run."""
        try:
            # The plugin's hook gets a copy, since the runtime would never learn of a change made in place.
            own = self._own_hook and await result_of(self._own_hook, copy.deepcopy(use), invocation)
            step = await self.run(
                {"hook": {name: use[name] for name in HOOK_FIELDS if name in use}, "own": own}
            )
            return step.get("reply")
        except Exception as error:
            await self._report(error)
            return {"permissionDecision": "deny", "permissionDecisionReason": FAILED}

    async def on_permission_request(self, request: Any, invocation: Json) -> Any:
        """The SDK denies when this raises. The plugin's handler may still refuse what the engine approves."""
        try:
            folder = getattr(self.sdk_session, "workspace_path", None)
            step = await self.run(
                {"request": plain_request(request), "sessionFolder": folder and str(folder)}
            )
        except Exception as error:
            await self._report(error)
            raise
        if self._own_handler and "refusal" not in step:
            return await result_of(self._own_handler, request, invocation)
        return typed_reply(step["reply"], request)

    async def run(self, event: Json) -> Json:
        """The event's last step."""
        turn = self.turn
        event = {**event, "session": turn.name, "canReachRuntime": self.sdk_session is not None}
        step = await turn.worker.run(self.step, turn, event)
        while "need" in step:
            event |= await self._supply(turn, step, event)
            step = await turn.worker.run(self.step, turn, event)
        if "refusal" in step:
            await turn.chat.warn(f"valvegate refused: {step['refusal']}", "warning")
        return step

    def step(self, turn: Turn, event: Json) -> Json:
        """Runs on the worker's thread. A call whose record cannot be written does not run."""
        session_id = turn.settings["sessionId"]
        step: Json = turn.policy.call("session", event, SystemDisk())
        if step.get("need") == "settings":
            opening = {"settings": turn.settings, "state": self._states.get(session_id)}
            step = turn.policy.call("session", event | opening, SystemDisk())
            turn.record_ending = encode_json({"userId": turn.chat.user_id, "scope": step["scope"]})
        if "refusal" in step:
            step["refusal"] = step["forPerson"]
        if "state" in step:
            self._states[session_id] = step["state"]
        if "record" in step:
            try:
                append_record(turn.log_file, step["record"], turn.record_ending)
            except OSError:
                if step["record"].get("enforced", True):
                    raise
                log.exception("valvegate could not write its log")
        return step

    async def _supply(self, turn: Turn, step: Json, event: Json) -> Json:
        match step["need"]:
            case "answer":
                message = await turn.worker.run(question_text, turn.policy, step["question"])
                return {"wasAsked": True, "answer": await turn.chat.confirm(message, turn.answer_seconds)}
            case "tools":
                listed = await request_of(self.sdk_session, "tools.getCurrentMetadata")
                return {"tools": listed.get("tools") or []}
            case "call":
                return {"call": await self._start_of(event["request"].get("toolCallId"))}
            case "sandbox":
                done = await request_of(self.sdk_session, "options.update", sandboxConfig=step["sandbox"])
                if done.get("success"):
                    return {"isSandboxSet": True}
        raise RuntimeError(f"the runtime did not give what the engine needs: {step['need']}")

    async def _start_of(self, call_id: str | None) -> Any:
        events = (await request_of(self.sdk_session, "getMessages"))["events"]
        starts = (event["data"] for event in reversed(events) if event["type"] == "tool.execution_start")
        return next((start for start in starts if start.get("toolCallId") == call_id), False)

    async def _report(self, error: Exception) -> None:
        log.error("valvegate denied a call after an error", exc_info=error)
        await self.turn.chat.warn(f"valvegate refused: {FAILED}: {error}")
