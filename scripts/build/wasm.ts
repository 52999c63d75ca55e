// Rust to wasm, with its glue and the binding's generated source.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { ValveInfo } from "../../src/js/types.js";
import { root, run } from "../tools.js";
import { TARGET, rustEnvironment } from "./toolchain.js";

const target = join(root, "target");
const staged = join(target, "bindgen");
const generated = join(root, "src/js/generated");
const unoptimised = join(staged, "valvegate_bg.wasm");
export const wasmFile: string = join(staged, "valvegate.wasm");

interface Description {
  valves: ValveInfo[];
  presets: [string, object][];
  requestFields: string[];
  requestBytes: number;
  fileBytes: number;
}

/** wasm-bindgen keeps its instance in module variables. Inside a function, each call gets its own, and its own disk. */
function writeGlue(): void {
  const glue = readFileSync(join(staged, "valvegate.js"), "utf8");
  const names = [...glue.matchAll(/^export function (\w+)/gm)].map((match) => match[1]);
  const body = glue
    .replaceAll(/^(export \{|import \* as \w+ from "disk").*$/gm, "")
    .replace(/(\s*"disk": \w+,)+/, "\ndisk,")
    .replaceAll(/^export function/gm, "function");
  writeFileSync(
    join(generated, "glue.js"),
    `export function instantiate(disk) {\n${body}\nreturn { initSync, ${names.join(", ")} };\n}\n`,
  );
  writeFileSync(join(generated, "exports.d.ts"), readFileSync(join(staged, "valvegate.d.ts")));
  const types =
    'export type Exports = typeof import("./exports.js");\nexport function instantiate(disk: WebAssembly.ModuleImports): Exports;\n';
  writeFileSync(join(generated, "glue.d.ts"), types);
}

/** The binding cannot make this call, since it is built from the answer. */
async function describe(): Promise<Description> {
  const noDisk = new Proxy({}, { get: () => () => 0 });
  const wasm = (await import(pathToFileURL(join(generated, "glue.js")).href)).instantiate(noDisk);
  const { memory } = wasm.initSync({ module: readFileSync(unoptimised) });
  const name = "describe";
  const input = wasm.reserve(name.length);
  Buffer.from(memory.buffer).write(name, input);
  wasm.call(0, false, name.length, 0);
  const [address = 0, bytes] = new Uint32Array(memory.buffer, wasm.answer_place(), 2);
  return JSON.parse(Buffer.from(memory.buffer, address, bytes).toString());
}

async function writeTables(): Promise<void> {
  const { valves: table, presets, requestFields, requestBytes, fileBytes } = await describe();
  const valves = table.map((valve) => (valve.type === "switch" ? valve : { ...valve, default: "" }));
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const json = (value: unknown): string => JSON.stringify(value, null, 2);
  const field = ({ name, type, description }: ValveInfo): string =>
    `  /** ${description} */\n  ${name}?: ${type === "switch" ? "boolean | " : ""}string | null;`;
  const source = [
    'import type { ValveInfo, Valves } from "../types.js";',
    `export type ValveValues = {\n${valves.map(field).join("\n")}\n};`,
    `export const valveTable: readonly ValveInfo[] = ${json(valves)};`,
    `export const presets: Readonly<Record<${presets.map(([name]) => json(name)).join(" | ")}, Valves>> = ${json(Object.fromEntries(presets))};`,
    `export const version: string = ${json(version)};`,
    `export const REQUEST_FIELDS: ReadonlySet<string> = new Set(${json(requestFields)});`,
    `export const REQUEST_BYTES = ${requestBytes};`,
    `export const FILE_BYTES = ${fileBytes};`,
  ];
  writeFileSync(join(generated, "valves.ts"), `${source.join("\n")}\n`);
}

export async function buildWasm(isQuick: boolean): Promise<void> {
  const profile = isQuick ? "quick" : "release";
  const env = rustEnvironment();
  // The last flag keeps this machine's paths out of the module.
  const flags = [
    "-Ctarget-feature=+simd128",
    `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`,
  ];
  const release = [
    "--profile",
    profile,
    "--locked",
    "--target",
    TARGET,
    "--target-dir",
    join(target, "wasm"),
  ];
  // V8 compiles a whole function at its first call. Large ones stay apart, so that a first decision compiles less.
  // LLVM's own threshold for closures and iterators is 325, even when it builds for size.
  const inlining = ["--", "-Cllvm-args=-inline-max-stacksize=160", "-Cllvm-args=-inlinehint-threshold=200"];
  run("cargo", ["rustc", "--lib", "--crate-type", "cdylib", ...release, ...inlining], {
    env: { ...env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
  });
  const built = join(target, "wasm", TARGET, profile, "valvegate.wasm");
  const stamp = join(staged, "stamp");
  const digest = createHash("sha256")
    .update(readFileSync(built))
    .update(readFileSync(new URL("optimise.ts", import.meta.url)))
    .update(process.argv.slice(2).join())
    .digest("hex");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== digest) {
    run(
      "cargo",
      [
        "run",
        "--quiet",
        "--locked",
        "--package",
        "bindgen",
        "--target-dir",
        join(target, "wasm"),
        built,
        staged,
      ],
      { env },
    );
    const bytes = readFileSync(unoptimised);
    writeFileSync(wasmFile, isQuick ? bytes : (await import("./optimise.js")).optimise(bytes));
    writeFileSync(stamp, digest);
  }
  mkdirSync(generated, { recursive: true });
  writeGlue();
  await writeTables();
}
