"""Runs valvegate.wasm under wasmtime. It holds no rules, and src/wasm.rs is the other side."""

import copy
import ctypes
import errno
import importlib
import json
import os
import stat
import struct
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

# The Open WebUI function must load before wasmtime is installed.
if TYPE_CHECKING:
    import wasmtime

FileKind = Literal["missing", "file", "directory", "link", "other", "unknown"]
KINDS: tuple[FileKind, ...] = ("missing", "file", "directory", "link", "other", "unknown")

# Policies take turns in this many slots, so none needs freeing and memory stays flat.
SLOTS = 128
MOST_NUMBERS = 4


class CallError(Exception):
    """The engine has refused a call, and is still sound."""


class Disk(Protocol):
    """The file system. Paths are absolute. Only `entries` and `read` follow a link at the path's end."""

    def kind(self, path: str) -> FileKind: ...
    def link_target(self, path: str) -> str | None: ...
    def entries(self, path: str) -> list[tuple[str, FileKind]] | None: ...
    def read(self, path: str, limit: int) -> bytes | None: ...


class SystemDisk:
    def kind(self, path: str) -> FileKind:
        try:
            mode = os.lstat(path).st_mode
        except (OSError, ValueError) as error:
            is_missing = getattr(error, "errno", None) in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)
            return "missing" if is_missing else "unknown"
        kinds: dict[int, FileKind] = {stat.S_IFREG: "file", stat.S_IFDIR: "directory", stat.S_IFLNK: "link"}
        return kinds.get(stat.S_IFMT(mode), "other")

    def link_target(self, path: str) -> str | None:
        try:
            return os.readlink(path)
        except (OSError, ValueError):
            return None

    def entries(self, path: str) -> list[tuple[str, FileKind]] | None:
        try:
            with os.scandir(path) as found:
                return [(entry.name, _kind_of(entry)) for entry in found]
        except (OSError, ValueError):
            return None

    def read(self, path: str, limit: int) -> bytes | None:
        # Opening a pipe would wait for its writer.
        if not os.path.isfile(path):
            return None
        try:
            with open(path, "rb") as file:
                content = file.read(limit + 1)
        except OSError:
            return None
        return content if len(content) <= limit else None


def _kind_of(entry: os.DirEntry[str]) -> FileKind:
    if entry.is_file(follow_symlinks=False):
        return "file"
    if entry.is_dir(follow_symlinks=False):
        return "directory"
    return "link" if entry.is_symlink() else "other"


def _lossy(name: str) -> bytes:
    return name.encode(errors="surrogateescape").decode(errors="replace").encode()


def _check(error: Any, trap: Any) -> None:
    if error or trap:
        import wasmtime

        raise wasmtime.WasmtimeError._from_ptr(error) if error else wasmtime.Trap._from_ptr(trap)


class _Instance:
    """One instance of the module, with the disk's imports.

    Calls both ways use the unchecked functions of wasmtime's C API. Its Python wrapper looks up the types for
    each call, which takes longer than a decision does.

    INVARIANT: every export and import used here takes at most `MOST_NUMBERS` of type i32, and returns one.
    """

    def __init__(self, runtime: "wasmtime.Engine", module: "wasmtime.Module") -> None:
        import wasmtime

        self._api = importlib.import_module("wasmtime._ffi")
        self._store = wasmtime.Store(runtime)
        self._disk: Disk = SystemDisk()
        self._disk_error: BaseException | None = None
        # wasmtime does not keep them alive.
        self._callbacks: list[object] = []
        self._exports = self._link(runtime, module).instantiate(self._store, module).exports(self._store)
        self._memory = cast("wasmtime.Memory", self._exports["memory"])
        self._bytes = memoryview(b"")
        self._answer_place = self._run("answer_place")
        self._input = self._input_bytes = 0
        self.owners: dict[int, object] = {}

    def _link(self, runtime: "wasmtime.Engine", module: "wasmtime.Module") -> "wasmtime.Linker":
        import wasmtime

        calls: dict[str, Callable[..., int]] = {
            "kind": lambda at, size: KINDS.index(self._disk.kind(self._text(at, size))),
            "link_target": self._link_target,
            "list": self._list,
            "read_file": lambda at, size, limit: self._give(self._disk.read(self._text(at, size), limit)),
        }
        linker = wasmtime.Linker(runtime)
        for wanted in module.imports:
            if wanted.module == "disk" and wanted.name and isinstance(wanted.type, wasmtime.FuncType):
                self._define(linker, wanted.name.encode(), wanted.type, calls[wanted.name])
        # The other imports serve only the calls with JavaScript's values.
        linker.define_unknown_imports_as_traps(module)
        return linker

    def _define(
        self, linker: "wasmtime.Linker", name: bytes, kind: "wasmtime.FuncType", answer: Callable[..., int]
    ) -> None:
        places = range(len(kind.params))

        def callback(_data: object, _caller: object, values: Any, _count: int) -> int:
            try:
                values[0].i32 = answer(*[values[place].i32 for place in places])
            except BaseException as error:
                # No exception can pass through the engine. `call` raises it, and drops the engine's answer.
                self._disk_error, values[0].i32 = error, 0
            return 0

        native = self._api.wasmtime_func_unchecked_callback_t(callback)
        self._callbacks.append(native)
        no_finalizer = ctypes.CFUNCTYPE(None, ctypes.c_void_p)()
        define = self._api.wasmtime_linker_define_func_unchecked
        _check(
            define(linker.ptr(), b"disk", 4, name, len(name), kind.ptr(), native, None, no_finalizer), None
        )

    def _run(self, name: str, *numbers: int) -> int:
        api, function = self._api, cast("wasmtime.Func", self._exports[name])
        values, trap = (api.wasmtime_val_raw_t * MOST_NUMBERS)(), ctypes.POINTER(api.wasm_trap_t)()
        for place, number in enumerate(numbers):
            values[place].i32 = number
        error = api.wasmtime_func_call_unchecked(
            self._store._context(), function._func, values, MOST_NUMBERS, trap
        )
        _check(error, trap)
        return cast(int, values[0].i32) & 0xFFFFFFFF

    def _view(self, address: int, size: int) -> memoryview:
        """It holds until the engine next runs. The memory moves only when it grows."""
        if len(self._bytes) != self._memory.data_len(self._store):
            self._bytes = memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")
        return self._bytes[address : address + size]

    def _text(self, address: int, size: int) -> str:
        return str(self._view(address & 0xFFFFFFFF, size), "utf-8")

    def _give(self, answer: bytes | None) -> int:
        if answer is None:
            return 0
        self._view(self._run("reserve_disk_answer", len(answer)), len(answer))[:] = answer
        return 1

    def _link_target(self, address: int, size: int) -> int:
        target = self._disk.link_target(self._text(address, size))
        return self._give(None if target is None else _lossy(target))

    def _list(self, address: int, size: int) -> int:
        entries = self._disk.entries(self._text(address, size))
        if entries is None:
            return 0
        return self._give(_lossy("".join(f"{KINDS.index(kind)}{name}/" for name, kind in entries)))

    def call(self, slot: int, name: str, body: bytes, disk: Disk | None) -> Any:
        message = name.encode() + body
        if len(message) > self._input_bytes:
            self._input_bytes = 2 * len(message)
            self._input = self._run("reserve", self._input_bytes)
        self._view(self._input, len(message))[:] = message
        self._disk = disk or self._disk
        is_answered = self._run("call", slot, int(disk is not None), len(message) - len(body), len(body))
        if self._disk_error:
            raise self._disk_error
        answer = self._text(*struct.unpack("<II", self._view(self._answer_place, 8)))
        if not is_answered:
            raise CallError(answer)
        return json.loads(answer)


def _encode(body: object) -> bytes:
    try:
        return json.dumps(body, allow_nan=False).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise CallError("it holds a value that JSON cannot") from error


class Engine:
    """The compiled module. Compiling takes a moment, so keep one. Threads may share it."""

    def __init__(self, wasm: bytes) -> None:
        import wasmtime

        self._runtime = wasmtime.Engine()
        self._module = wasmtime.Module(self._runtime, wasm)
        self._start_empty()

    def twin(self) -> "Engine":
        """An engine with the same code and a memory of its own, so that neither waits for the other."""
        twin = copy.copy(self)
        twin._start_empty()
        return twin

    def _start_empty(self) -> None:
        self._instance: _Instance | None = None
        self._next_slot = 0
        self._lock = threading.Lock()

    def call(self, name: str, body: object, disk: Disk | None = None, policy: "Policy | None" = None) -> Any:
        """Makes a call of src/api. After any error but a `CallError`, the next call gets a new instance."""
        encoded = _encode(body)
        with self._lock:
            try:
                instance = self._instance = self._instance or _Instance(self._runtime, self._module)
                return instance.call(self._slot_of(instance, policy) if policy else 0, name, encoded, disk)
            except CallError:
                raise
            except BaseException:
                self._instance = None
                raise

    def _slot_of(self, instance: _Instance, policy: "Policy") -> int:
        if instance.owners.get(policy.slot) is not policy:
            slot = self._next_slot = (self._next_slot + 1) % SLOTS
            instance.call(slot, "compile", policy.source, None)
            policy.slot, instance.owners[slot] = slot, policy
        return policy.slot


class Policy:
    """Valves and options as JavaScript's `createPolicy` takes them. Answers have the same fields too."""

    def __init__(
        self,
        engine: Engine,
        valves: Mapping[str, object] | str,
        options: Mapping[str, object] | None = None,
        temp: str | None = None,
    ) -> None:
        process = {
            "cwd": os.getcwd(),
            "home": os.path.expanduser("~"),
            "temp": temp or os.environ.get("TMPDIR"),
        }
        given = valves if isinstance(valves, str) else dict(valves)
        self.source = _encode({"valves": given, "options": dict(options or {}), "process": process})
        self.slot = 0
        self._engine = engine

    def call(self, name: str, body: object = None, disk: Disk | None = None) -> Any:
        return self._engine.call(name, body, disk, self)

    def problems(self) -> list[dict[str, Any]]:
        return cast(list[dict[str, Any]], self.call("problems"))

    def decide(
        self, request: object, context: Mapping[str, object] | None = None, disk: Disk | None = None
    ) -> dict[str, Any]:
        """Never raises."""
        return self._ask("decide", request, context, disk)

    def explain(
        self, request: object, context: Mapping[str, object] | None = None, disk: Disk | None = None
    ) -> dict[str, Any]:
        """The same decision, with every action. Never raises."""
        return {"actions": [], "documentedHandler": "deny", **self._ask("explain", request, context, disk)}

    def _ask(
        self, name: str, request: object, context: Mapping[str, object] | None, disk: Disk | None
    ) -> dict[str, Any]:
        try:
            fields = dict(request) if isinstance(request, Mapping) else {}
            return cast(
                dict[str, Any], self.call(name, {"request": fields, "context": dict(context or {})}, disk)
            )
        except Exception as error:
            cause = error if isinstance(error, CallError) else "the engine failed on it"
            return {"outcome": "deny", "reason": f"the request is denied: {cause}", "valve": None}
