// The table's programs that are installed, each with the options and variables that the program itself documents.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { parse } from "smol-toml";

const TABLE = fileURLToPath(new URL("../../../src/programs/table", import.meta.url));
const words = (list = "") => [list].flat().join(" ").split(/\s+/).filter(Boolean);

/** These work through a server, on other processes or on the machine, where a trace of files shows nothing. */
const SKIPPED_FILES = /^(clouds|containers|databases|forges|infrastructure|kubernetes|network)\./;
const SKIPPED_PROGRAMS = new RegExp(
  `^(${words(`p?kill\\w* skill fuser renice choom uclampset jcmd jmap start-stop-daemon systemd-.* dbus-.* ssh.* gpg.*
    mkfs.* mke2fs mkswap wipefs blkdiscard fsck sysctl sync ip ifconfig nsenter unshare bwrap [sl]trace gdb perf
    tmux screen apt.* dpkg.* docker.* rustup micromamba openssl`).join("|")})$`,
);
const LOCAL_CLIENTS = ["curl", "wget", "sqlite3"];
const SLOW_BINARIES =
  /^(java|jar|mvn|gradle|node|cargo|rust|go$|dotnet|ruby|php|python|cmake|jdeps|jshell|keytool|uv|valgrind|locale$|clang|g\+\+|c\+\+)/;

const findProgram = (name) =>
  process.env.PATH.split(":")
    .map((folder) => join(folder, name))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());

function readTable() {
  const files = readdirSync(TABLE).filter((name) => name.endsWith(".toml"));
  const rows = files.flatMap((file) =>
    Object.entries(parse(readFileSync(join(TABLE, file), "utf8"))).map(([key, row]) => [
      key,
      { ...row, file },
    ]),
  );
  return Object.fromEntries(rows);
}

/** A row with what it takes from the rows that it is like. Its options are pairs of a role and a spelling. */
function resolveRow(table, key) {
  const row = table[key] ?? {};
  const bases = [row.like ?? []].flat().map((like) => resolveRow(table, like));
  const options = Object.entries(row.options ?? {}).flatMap(([role, list]) =>
    words(list).map((one) => [role, one]),
  );
  return Object.assign({}, ...bases, row, { options: options.concat(...bases.map((base) => base.options)) });
}

function manualPage(path, name) {
  const folders = [dirname(dirname(path)), "/usr"].map((prefix) => `${prefix}/share/man/man1`);
  const file = folders
    .flatMap((folder) => [`${folder}/${name}.1`, `${folder}/${name}.1.gz`])
    .find(existsSync);
  if (!file) return "";
  const source = file.endsWith(".gz") ? gunzipSync(readFileSync(file)) : readFileSync(file);
  return source
    .toString("latin1")
    .replace(/\\f(\[\w*\]|\(..|.)|\\[&,/^|%:]|"/g, "")
    .replaceAll("\\-", "-");
}

/** Each option in a text, with the `hint` that follows it, such as `FILE` or `always|never`. */
function optionsIn(text) {
  const hints = new Map();
  const option = /(?:^|[\s,[|(])(--?[A-Za-z\d][\w-]*)(?:(?:\[?=| ?\[?[<{(]| (?=[A-Z]{2}))([\w|,<-]*))?/gm;
  for (const [, name, hint] of text.replace(/--\[no-\]/g, "--").matchAll(option)) {
    hints.set(name, hints.get(name) ?? hint);
  }
  return [...hints].map(([name, hint]) => ({ name, hint }));
}

/** A function of a path that reads each file once, as all subcommands share their program's. */
function oncePerFile(read) {
  const results = new Map();
  return (path) => (results.has(path) ? results : results.set(path, read(path))).get(path);
}

const isHuge = (path) => statSync(path).size > 30 << 20;

const variablesInProgram = oncePerFile((path) => {
  const program = isHuge(path) ? "" : readFileSync(path, "latin1");
  const name = program.startsWith("#!") ? /\$\{?([A-Z][A-Z\d_]+)/g : /[^ -~]([A-Z][A-Z\d_]{3,30})(?=[^ -~])/g;
  return [...program.matchAll(name)].map((match) => match[1]);
});

const isScriptOrHuge = oncePerFile(
  (path) =>
    isHuge(path) || /^#!.*(node|python|ruby|perl|php)/.test(readFileSync(path).toString("latin1", 0, 80)),
);

/** One list for each place that names variables. */
function variablesIn(path, manual) {
  const sections = manual.split(/^\.S[Hh] /m).filter((section) => section.startsWith("ENVIRONMENT"));
  const lists = [path && variablesInProgram(path), sections.join().match(/\b[A-Z][A-Z\d_]{3,}\b/g)];
  return lists.filter((list) => list?.length > 0);
}

/** A program, a subcommand or a mode. */
class Program {
  #documentation;

  constructor(table, key, name) {
    const [first, ...rest] = key.split(" ");
    this.words = [name, ...rest];
    this.name = this.words.join(" ");
    this.path = findProgram(name);
    const own = resolveRow(table, key);
    this.parent =
      rest.length > 0 ? new Program(table, [first, ...rest.slice(0, -1)].join(" "), name) : undefined;
    const inherited = rest.at(-1)?.startsWith("-") ? this.parent.row : { options: [] };
    this.row = { ...inherited, ...own, options: [...own.options, ...inherited.options] };
    this.roles = words(this.row.operands ?? "mention");
    this.isReadOnly = ["free", "read-only"].includes(this.row.tier);
  }

  get isSlow() {
    return this.path !== undefined && (SLOW_BINARIES.test(this.words[0]) || isScriptOrHuge(this.path));
  }

  /** Reads `--help` through `ask`, which runs a command and gives its output. */
  async documentation(ask) {
    this.#documentation ??= await this.#document(ask);
    return this.#documentation;
  }

  async #document(ask) {
    const command = this.words.filter((word) => !word.startsWith("-"));
    const isGit = command[0] === "git" && command.length > 1;
    const question = isGit
      ? `${command.join(" ")} --git-completion-helper-all`
      : `${command.join(" ")} --help`;
    const help = await ask(this.path ? question : `help ${command[0]}`);
    const file = this.path && realpathSync(this.path);
    const pages = file ? [command.slice(0, 2).join("-"), basename(file)] : [];
    const manual = pages.map((page) => manualPage(file, page)).find(Boolean) ?? "";
    const listed = this.row.options.flatMap(([role, spelling]) => {
      const [, names, value] = /^([^=?~]*?)(?:\.\.\.|[=?~]+(.*))?$/.exec(spelling);
      const hint = /[=?~.]/.test(spelling) ? value || role : undefined;
      return names.split("|").map((name) => ({ name: name.replace("#", "1").replace("*", "a"), hint, role }));
    });
    return { own: optionsIn(`${help}\n${manual}`), listed, variables: variablesIn(file, manual) };
  }
}

export function installedPrograms(builtins) {
  const table = readTable();
  return Object.keys(table)
    .filter((key) => !/[@*]/.test(key))
    .flatMap((key) => {
      const [first] = key.split(" ");
      const { aliases, file, risk } = table[first] ?? table[key];
      if (risk === "elevates" || (SKIPPED_FILES.test(file) && !LOCAL_CLIENTS.includes(first))) return [];
      return [first, ...words(aliases)]
        .filter((name) => !SKIPPED_PROGRAMS.test(name) && (builtins.includes(name) || findProgram(name)))
        .map((name) => new Program(table, key, name));
    });
}
