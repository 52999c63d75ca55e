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

/** Unrolling the engine's short loops, and inlining more than this, add to the download and gain little. */
const SMALLER_CODE = [
  "-Cllvm-args=-inline-threshold=160",
  "-Cllvm-args=-unroll-threshold=0",
  "-Cllvm-args=-unroll-runtime=false",
  "-Cno-vectorize-loops",
  "-Cno-vectorize-slp",
];

type Description = [ValveInfo[], presets: [string, object][], tags: string, constants: [string, number][]];

/** wasm-bindgen keeps its instance in module variables. Inside a function, each call gets its own. */
function writeGlue(): void {
  const glue = readFileSync(join(staged, "valvegate.js"), "utf8");
  const names = [...glue.matchAll(/^export function (\w+)/gm)].map((match) => match[1]);
  const body = glue.replace(/^export \{.*$/m, "").replaceAll(/^export function/gm, "function");
  writeFileSync(
    join(generated, "glue.js"),
    `export function instantiate() {\n${body}\nreturn { initSync, ${names.join(", ")} };\n}\n`,
  );
  writeFileSync(join(generated, "exports.d.ts"), readFileSync(join(staged, "valvegate.d.ts")));
  const types =
    'export type Exports = typeof import("./exports.js");\nexport function instantiate(): Exports;\n';
  writeFileSync(join(generated, "glue.d.ts"), types);
}

async function writeTables(): Promise<void> {
  const wasm = (await import(pathToFileURL(join(generated, "glue.js")).href)).instantiate();
  wasm.initSync({ module: readFileSync(unoptimised) });
  const [table, presets, tags, constants]: Description = wasm.describe();
  const valves = table.map((valve) => (valve.type === "switch" ? valve : { ...valve, default: "" }));
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const json = (value: unknown): string => JSON.stringify(value, null, 2);
  const field = ({ name, type, description }: ValveInfo): string =>
    `  /** ${description} */\n  ${name}?: ${type === "switch" ? "boolean | " : ""}string | null;`;
  const source = [
    'import type { ValveInfo, Valves } from "../types.js";',
    `export type ValveValues = {\n${valves.map(field).join("\n")}\n};`,
    "export type ValveName = keyof ValveValues;",
    `export const valveTable: readonly ValveInfo[] = ${json(valves)};`,
    `export const presets: Readonly<Record<${presets.map(([name]) => json(name)).join(" | ")}, Valves>> = ${json(Object.fromEntries(presets))};`,
    `export const version: string = ${json(version)};`,
    `export const enum Tag { ${tags.split(/\s+/).join(", ")} }`,
    ...constants.map(([name, value]) => `export const ${name} = ${value};`),
  ];
  writeFileSync(join(generated, "valves.ts"), `${source.join("\n")}\n`);
}

export async function buildWasm(): Promise<void> {
  const env = rustEnvironment();
  // The last flag keeps this machine's paths out of the module.
  const flags = [
    "-Ctarget-feature=+simd128",
    ...SMALLER_CODE,
    `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`,
  ];
  const release = ["--release", "--locked", "--target", TARGET, "--target-dir", join(target, "wasm")];
  run("cargo", ["build", "--lib", ...release], {
    env: { ...env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
  });
  const built = join(target, "wasm", TARGET, "release/valvegate.wasm");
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
    const { optimise } = await import("./optimise.js");
    writeFileSync(wasmFile, optimise(readFileSync(unoptimised)));
    writeFileSync(stamp, digest);
  }
  mkdirSync(generated, { recursive: true });
  writeGlue();
  await writeTables();
}
