// One bash under one strace, which runs each command in a subshell and tells what the kernel saw.
import { execFileSync, spawn } from "node:child_process";
import { constants, openSync, readdirSync, readFileSync } from "node:fs";
import { Socket } from "node:net";
import { basename } from "node:path";
import { PROJECT, SECRET } from "./project.js";

const OPENS = /^(open|openat2?|creat)$/;
const FORKS = /^(clone3?|v?fork)$/;
const CHANGES =
  "(rename|unlink|mkdir|rmdir|link|symlink|mknod|f?chmod|[fl]?chown|truncate|f?utime(s|ns)?)(at2?)?";
const TRACED = `/^(open|openat2?|creat|clone3?|v?fork|execve(at)?|connect|${CHANGES})$`;

/** The end of a command shows in the trace as an attempt to open this path, with the exit status after it. */
const END = "/end-of-command";
const END_STATUS = new RegExp(`"${END}(\\d+)"`);
const SERVER = `
  ulimit -c 0
  while IFS= read -r -d '' __command; do
    (cd ${PROJECT} && eval "$__command") </dev/null >/run/output 2>&1
    true <${END}$?
  done`;

const OUTPUT_BYTES = 1 << 20;
const TICK_MS = 40;
/** A command is stopped when all its processes have slept for so many ticks, or when it has had so many in all. */
const IDLE_TICKS = 3;
const MOST_TICKS = 500;

function listen(path, onText) {
  execFileSync("mkfifo", [path]);
  const fd = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  return new Socket({ fd }).setEncoding("latin1").on("data", onText);
}

/** The result of a call on a process, which may have ended in the meantime. */
function unlessGone(call) {
  try {
    return call();
  } catch (error) {
    if (error.code !== "ENOENT" && error.code !== "ESRCH") throw error;
  }
}

/** The fields after a process's name: its state, its parent and more. */
const statusOf = (pid) =>
  unlessGone(() => readFileSync(`/proc/${pid}/stat`, "latin1").split(") ").at(-1).split(" ")) ?? [];
const isBusy = (pid) => ["R", "D"].includes(statusOf(pid)[0]);
const allProcesses = () => readdirSync("/proc").filter((name) => /^\d/.test(name));
const childrenOf = (pids) => allProcesses().filter((pid) => pids.includes(statusOf(pid)[1]));

/** The processor time of the whole sandbox so far. */
export const cpuSeconds = () =>
  allProcesses()
    .flatMap((pid) => statusOf(pid).slice(11, 15))
    .reduce((sum, ticks) => sum + Number(ticks), 0) / 100;

/** What one command did. */
class Run {
  output = "";
  status;
  isFinished = true;
  mayHaveWritten = false;
  /** Each has the `pid` that did it, and a `path` or a `port`. */
  starts = [];
  reads = [];
  writes = [];
  connections = [];
  parents = new Map();
  exited = new Set();
  #begun = new Map();

  get living() {
    return [...this.parents.keys()].filter((pid) => !this.exited.has(pid));
  }

  /** The programs that a process and its ancestors have been, innermost first. */
  lineage(pid) {
    if (pid === undefined) return [];
    const own = this.starts.filter((start) => start.pid === pid).map(({ path }) => basename(path));
    return [...own.toReversed(), ...this.lineage(this.parents.get(pid))];
  }

  /** strace writes a call in two pieces if another process comes in between. */
  record(line) {
    const [, pid, text = ""] = /^(\d+) +(.*)/.exec(line) ?? [];
    const start = /^(.*) <(unfinished|pid changed to (\d+)) \.\.\.>$/.exec(text);
    if (start) this.#begun.set(start[3] ?? pid, start[1]);
    else
      this.#call(
        pid,
        text.replace(/^<\.\.\. \w+ resumed>/, () => this.#begun.get(pid)),
      );
  }

  #call(pid, text) {
    const [, call, rest] = /^(\w+|\+\+\+)(.*)/.exec(text) ?? [];
    if (call === undefined) return;
    const result = rest.slice(rest.lastIndexOf(" = ") + 3);
    if (call === "+++") this.exited.add(/superseded by execve in pid (\d+)/.exec(rest)?.[1] ?? pid);
    else if (call === "connect") this.#connect(pid, rest);
    else if (!/^\d/.test(result)) this.status ??= END_STATUS.exec(rest)?.[1];
    else if (OPENS.test(call)) this.#open(pid, call === "creat" ? "O_WRONLY" : rest, result);
    else if (FORKS.test(call)) this.parents.set(result, pid);
    else if (call.startsWith("execve")) this.starts.push({ pid, path: /"(.*?)"/.exec(rest)?.[1] ?? "" });
    else this.mayHaveWritten = true;
  }

  #connect(pid, address) {
    const port = /sin6?_port=htons\((\d+)/.exec(address)?.[1];
    if (port) this.connections.push({ pid, port: Number(port) });
  }

  /** strace shows the new descriptor's real path, so links and `/dev/fd` are already followed. */
  #open(pid, flags, result) {
    const path = /<(\/(?:srv|home|tmp)\b.*)>/.exec(result)?.[1];
    if (!path || /O_PATH|O_DIRECTORY/.test(flags)) return;
    if (!flags.includes("O_WRONLY")) this.reads.push({ pid, path });
    if (!/O_WRONLY|O_RDWR|O_CREAT/.test(flags)) return;
    this.writes.push({ pid, path });
    this.mayHaveWritten = true;
  }
}

export class TracedShell {
  #run = new Run();
  #unfinishedLine = "";
  #lastOutput = "";
  #output = listen("/run/output", (text) => this.#onOutput(text));
  #onProgress = () => {};
  /** The processes that belong to no command. */
  #own;

  constructor() {
    listen("/run/trace", (text) => this.#onTrace(text));
    const options = "-f -q -y --seccomp-bpf -e signal=!SIGCHLD -o /run/trace";
    this.strace = spawn("strace", [...options.split(" "), "-e", `trace=${TRACED}`, "bash", "-c", SERVER], {
      stdio: ["pipe", "ignore", "ignore"],
      env: { ...process.env, API_TOKEN: SECRET },
      detached: true,
    });
    this.strace.on("exit", () => {
      throw new Error(`the traced shell ended while it ran: ${this.command}`);
    });
  }

  #onOutput(text) {
    const run = this.#run;
    this.#lastOutput = (this.#lastOutput + text).slice(-END.length);
    if (run.output.length < OUTPUT_BYTES) run.output += text;
    else this.#stop();
    this.#onProgress();
  }

  #onTrace(text) {
    const lines = (this.#unfinishedLine + text).split("\n");
    this.#unfinishedLine = lines.pop();
    for (const line of lines) this.#run.record(line);
    this.#onProgress();
  }

  /** A child of `vfork` is not in the trace before it starts its program. */
  #stop() {
    this.#run.isFinished = false;
    const { living } = this.#run;
    for (const pid of [...childrenOf(living), ...living]) unlessGone(() => process.kill(pid, "SIGKILL"));
  }

  #until(holds) {
    return new Promise((resolve) => (this.#onProgress = () => holds() && resolve()));
  }

  /** Resolves once the command and all that it started have ended. */
  async run(command) {
    const run = await this.#trace(command);
    this.#own ??= allProcesses();
    if (!run.isFinished) await this.#endStrays();
    return run;
  }

  /** A process whose parent was killed in its `fork` is in no run, and would be blamed on the next command. */
  async #endStrays() {
    const strays = () => allProcesses().filter((pid) => !this.#own.includes(pid));
    for (let left = strays(); left.length > 0; left = strays()) {
      for (const pid of left) unlessGone(() => process.kill(pid, "SIGKILL"));
      await this.#trace("true");
    }
    await this.#trace("true");
  }

  async #trace(command) {
    const run = (this.#run = new Run());
    this.command = command;
    let [ticks, idleTicks] = [0, 0];
    const watchdog = setInterval(() => {
      const processes = [this.strace.pid, ...run.living];
      idleTicks = run.living.length === 0 || processes.some(isBusy) ? 0 : idleTicks + 1;
      if (++ticks > MOST_TICKS || idleTicks >= IDLE_TICKS) this.#stop();
      if (ticks > 2 * MOST_TICKS) throw new Error(`the traced shell is stuck in: ${command}`);
    }, TICK_MS);
    this.strace.stdin.write(`${command}\0`);
    await this.#until(() => run.status !== undefined && run.living.length === 0);
    // Once this comes back, all that the command printed has been read.
    this.#lastOutput = "";
    this.#output.write(END);
    await this.#until(() => this.#lastOutput === END);
    clearInterval(watchdog);
    return run;
  }
}
