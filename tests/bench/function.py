"""Times the exported function with no server around it. Reads its source, commands and workspace as JSON."""

import asyncio
import json
import os
import sys
import time
import types

given = json.load(sys.stdin)
workspace = given["workspace"]


class Clock:
    """Adds up the time of some functions, on the thread that runs them."""

    seconds = 0

    def around(self, work):
        def timed(*args):
            start = time.thread_time()
            try:
                return work(*args)
            finally:
                self.seconds += time.thread_time() - start

        return timed


async def load():
    import pydantic.main  # noqa: F401  The server has it loaded.

    module = sys.modules["function_valvegate"] = types.ModuleType("function_valvegate")
    wall, cpu = time.perf_counter(), time.process_time()
    exec(given["source"], vars(module))
    function = module.Pipe()
    loaded = time.perf_counter()
    module.READY_SECONDS = 600
    worker = await function.guard.workers.take()
    times = {
        "until it is ready": time.perf_counter() - wall,
        "the same, as CPU time of all threads": time.process_time() - cpu,
        "of that, on the event loop": loaded - wall,
    }
    return module, function, worker, {name: 1e3 * seconds for name, seconds in times.items()}


def open_session(module, function, worker):
    valves = {name: value for name, value in function.valves if not name.startswith(module.OWN_PREFIX)}
    policy = module.Policy(worker.engine, valves)
    facts = {
        "userId": "user",
        "sessionId": "chat",
        "directory": workspace,
        "server": os.getcwd(),
        "data": os.path.abspath("data"),
        "log": os.path.abspath("log.jsonl"),
        "homes": [os.path.abspath(".copilot")],
        "skills": [],
        "mcpServers": [],
        "sdk": {"version": "1.0.28", "isPython": True},
    }
    settings = policy.call("openWebUISession", facts, module.SystemDisk())["settings"]
    return module.GuardedSession(
        module.Turn(module.Chat(), worker, policy, settings, facts["log"], 1, []), {}, {}
    )


async def decide(module, function, worker):
    disk, step = Clock(), Clock()
    for name in ("kind", "link_target", "entries", "read"):
        setattr(module.SystemDisk, name, disk.around(getattr(module.SystemDisk, name)))
    module.append_record = disk.around(module.append_record)
    session = open_session(module, function, worker)
    session.step = step.around(session.step)
    uses = [
        {"toolName": "bash", "toolArgs": {"command": one}, "workingDirectory": workspace}
        for one in given["commands"]
    ]
    rounds = []
    for _ in range(3):
        disk.seconds, step.seconds, start = 0, 0, time.process_time()
        for use in uses:
            reply = await session.on_pre_tool_use(use, {})
            assert not reply or reply.get("permissionDecisionReason") != module.FAILED
        whole = time.process_time() - start
        rounds.append((whole, whole - disk.seconds, step.seconds - disk.seconds))
    names = (
        "the hook, with the disk and the log",
        "apart from the disk and the log",
        "of that, on the engine's thread",
    )
    return {name: 1e6 * seconds / len(uses) for name, seconds in zip(names, min(rounds), strict=True)}


async def main():
    *loaded, loading = await load()
    deciding = await decide(*loaded)
    json.dump(
        {
            "Loading the Open WebUI function (ms)": loading,
            "A decision in the Open WebUI function (µs of CPU time)": deciding,
        },
        sys.stdout,
    )


asyncio.run(main())
