"""Runs the exported function between stand-ins for Open WebUI and the SDK, and prints what a user would see."""

import asyncio
import importlib.metadata
import json
import os
import sys
from types import ModuleType, SimpleNamespace


def module(name, **members):
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members)
    return sys.modules[name]


class CopilotClient:
    def __init__(self, workspace):
        self.options, self._state = {"cwd": workspace}, "disconnected"

    async def create_session(self, config):
        return SimpleNamespace(hook=config["hooks"]["on_pre_tool_use"])


functions = SimpleNamespace(
    get_functions=lambda active_only: [SimpleNamespace(id="valvegate", created_at=0)],
    get_function_valves_by_id=lambda function_id: {},
    get_user_valves_by_id_and_user_id=lambda function_id, user_id: {},
)
module("open_webui.env", DATA_DIR="data")
module("open_webui.models.functions", Functions=functions)
module("open_webui.models.chats", Chats=SimpleNamespace(get_chat_by_id=lambda chat_id: None))
module("copilot.client", CopilotClient=CopilotClient)
importlib.metadata.version = lambda name: "0.1.30"

function = module("function_valvegate")
exec(sys.stdin.read(), vars(function))
function.READY_SECONDS = 600
function.Pipe()
ADMIN = {"id": "admin", "role": "admin"}


async def pipe(__chat_id__, __session_id__=None, __event_call__=None, __event_emitter__=None, __user__=ADMIN):
    """Makes a call that needs approval."""
    workspace = os.path.abspath(f"copilot_workspace/admin/{__chat_id__}")
    session = await CopilotClient(workspace).create_session({"session_id": __chat_id__})
    return await session.hook(
        {"toolName": "bash", "toolArgs": {"command": "node -e 1"}, "cwd": workspace}, {}
    )


async def is_asked_beside_open_question(chat_id, socket_id):
    first, second, closed = asyncio.Event(), asyncio.Event(), asyncio.Event()

    def ask(shown):
        async def call(question):
            shown.set()
            return await closed.wait()

        return call

    messages = [asyncio.create_task(pipe("chat", "socket", ask(first)))]
    await first.wait()
    messages.append(asyncio.create_task(pipe(chat_id, socket_id, ask(second))))
    await asyncio.wait([asyncio.create_task(second.wait())], timeout=5)
    is_asked = second.is_set()
    closed.set()
    await asyncio.gather(*messages)
    return is_asked


async def refusal(chat_id):
    statuses = []

    async def emit(event):
        statuses.append(event["data"]["description"])

    try:
        await pipe(chat_id, __event_emitter__=emit)
    except function.RefusedError as error:
        return {"reply": str(error), "statuses": statuses}


async def main():
    pages = {"samePage": ("chat", "socket"), "otherChat": ("other", "socket"), "reloaded": ("chat", "new")}
    asked = {name: await is_asked_beside_open_question(*page) for name, page in pages.items()}
    json.dump({"asked": asked, "refusal": await refusal("leaking")}, sys.stdout)


asyncio.run(main())
