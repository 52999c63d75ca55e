"""
title: A small Copilot pipe
"""

import asyncio
import importlib
import importlib.metadata
import inspect
import os
import sys

from pydantic import BaseModel


def load_sdk(folder):
    """The tests point one folder of PYTHONPATH at each release in turn."""
    if getattr(sys, "sdk_folder", None) != folder:
        for name in [name for name in sys.modules if name.split(".")[0] == "copilot"]:
            del sys.modules[name]
        sys.path_importer_cache.clear()
        sys.sdk_folder = folder
    return importlib.import_module("copilot"), importlib.metadata.version("github-copilot-sdk")


async def own_hook(use, invocation):
    if "own-hook-raises" in str(use["toolArgs"]):
        raise ValueError("the pipe's hook broke")
    if "own-hook-denies" in str(use["toolArgs"]):
        return {"permissionDecision": "deny", "permissionDecisionReason": "the pipe's own hook said no"}


class Note(BaseModel):
    filename: str = ""


class Pipe:
    class Valves(BaseModel):
        SDK: str = ""
        RUNTIME: str = ""
        MODEL_URL: str = ""
        KEEPS_SESSIONS: bool = False

    def __init__(self):
        self.valves = self.Valves()
        self.kept = {}

    async def pipe(self, body, __user__, __chat_id__, __event_call__, __event_emitter__, __task__):
        chat = __chat_id__ or "default"
        client, session = self.kept.pop(chat, (None, None))
        copilot, version = load_sdk(self.valves.SDK)
        client = client or self.new_client(
            copilot, version, os.path.abspath(f"copilot_workspace/{__user__['id']}/{chat}")
        )
        try:
            await client.start()
            session = session or await self.open(copilot, version, client, chat)
            prompt = body["messages"][-1]["content"]
            reply = await session.send_and_wait(
                {"prompt": prompt} if version < "0.2" else prompt, timeout=200
            )
            return reply.data.content
        except Exception as error:
            return f"Error: {error}"
        finally:
            if self.valves.KEEPS_SESSIONS:
                self.kept[chat] = client, session
            else:
                await client.stop()

    def new_client(self, copilot, version, workspace):
        os.makedirs(workspace, exist_ok=True)
        options = {"env": {**os.environ, "ADDED_BY_PIPE": "from-the-pipe"}, "use_logged_in_user": False}
        if version < "0.2":
            return copilot.CopilotClient({"cwd": workspace, **options})
        if version < "1":
            return copilot.CopilotClient(copilot.SubprocessConfig(cwd=workspace, **options))
        connection = copilot.RuntimeConnection.for_stdio(path=self.valves.RUNTIME)
        return copilot.CopilotClient(connection=connection, working_directory=workspace, **options)

    async def open(self, copilot, version, client, chat):
        handlers = getattr(copilot, "PermissionHandler", None) or copilot.session.PermissionHandler
        tools = [
            copilot.define_tool(
                name, description=name, params_type=Note, handler=lambda note, call: "tool ran"
            )
            for name in ("search_notes", "manage_skills", "publish_file_from_workspace")
        ]
        options = {
            "model": "gpt-4.1",
            "provider": {"type": "openai", "base_url": self.valves.MODEL_URL},
            "on_permission_request": handlers.approve_all,
            "hooks": {"on_pre_tool_use": own_hook},
            "tools": tools,
            "skill_directories": [os.path.join(os.environ["DATA_DIR"], "skills")],
        }
        takes_dict = "config" in inspect.signature(client.create_session).parameters
        try:
            return await (
                client.resume_session(chat, options) if takes_dict else client.resume_session(chat, **options)
            )
        except Exception:
            options["session_id"] = chat
            # In a task, the pipe's frame is not on the stack.
            created = client.create_session(options) if takes_dict else client.create_session(**options)
            return await asyncio.create_task(created)
