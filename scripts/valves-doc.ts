// Writes the table of valves into docs/valves.md. With `--check`, it fails if the page is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { presets, valveTable } from "../src/js/generated/valves.js";
import { root } from "./tools.js";

const file = join(root, "docs/valves.md");
const code = (value: unknown): string => (value === "" ? "" : `\`${String(value).replaceAll("|", "\\|")}\``);
const table = (rows: string[][]): string =>
  rows
    .map(
      (cells, index) => `| ${cells.join(" | ")} |\n${index === 0 ? `|${"---|".repeat(cells.length)}\n` : ""}`,
    )
    .join("");

const valves = valveTable.map(({ name, type, description, example, default: value }) => [
  code(name),
  type === "switch" ? `switch, ${value ? "on" : "off"}` : type,
  description.replaceAll("*", "\\*") + (example && ` Example: ${code(example)}`),
]);
const named = Object.entries(presets).flatMap(([name, values]) =>
  Object.entries(values).map((setting) => [code(name), ...setting.map(code)]),
);
const generated = [
  table([["Valve", "Type and default", "Meaning"], ...valves]),
  table([["Preset", "Valve", "Value"], ...named]),
];

const page = readFileSync(file, "utf8");
const filled = page.replace(/(<!-- generated.*-->)[^]*(<!-- end -->)/, (_, start, end) =>
  [start, ...generated, end].join("\n\n"),
);
const current = await format(filled, { parser: "markdown" });
if (!process.argv.includes("--check")) writeFileSync(file, current);
else if (current !== page) throw new Error("docs/valves.md is out of date: run npm run format");
