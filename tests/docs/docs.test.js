// The manual's samples and tables, run against the package. The adapters' own tests run their pages.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { createPolicy, readRequests } from "valvegate";
import { root } from "../../scripts/tools.ts";
import { project } from "../support/scratch.js";
import { tarball } from "../support/tarball.js";

const read = (page) => readFileSync(join(root, page), "utf8");
const cwd = project(tarball());

function blocks(page, language) {
  const found = [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(
    (match) => match[1],
  );
  assert.ok(found.length > 0);
  return found;
}

/** The rows that start with a pattern and a request, each with the policy's explanation. */
function examples(page) {
  const rows = read(page)
    .match(/^\| `\^.*/gm)
    .map((row) => row.split(/(?<!\\)\|/).slice(1));
  assert.ok(rows.length > 15);
  return rows.map((row) => {
    const [pattern, text, ...cells] = row.map((cell) =>
      cell
        .trim()
        .replaceAll("\\|", "|")
        .replace(/^`(.*)`$/, "$1"),
    );
    const policy = createPolicy({ PERMISSIONS_SHELL_ALLOW_PATTERN: pattern });
    return { text, cells, ...policy.explain(readRequests(text)[0].request) };
  });
}

test("the API's samples print what their comments say", () => {
  for (const input of blocks("docs/api.md", "js")) {
    const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module"], {
      cwd,
      input,
      encoding: "utf8",
    });
    assert.equal(stdout + stderr, input.match(/(?<=^\/\/ ).*\n/gm).join(""));
  }
});

test("the command line's sessions print what they show", () => {
  for (const session of ["README.md", "docs/cli.md", "docs/coding.md", "docs/guide.md"].flatMap((page) =>
    blocks(page, "console"),
  )) {
    for (const [, command, output] of session.matchAll(/^\$ (.*)\n((?:[^$].*\n)*)/gm)) {
      assert.equal(spawnSync("bash", ["-c", command], { cwd, encoding: "utf8" }).stdout, output);
    }
  }
});

test("each command has the outcome that its row gives", () => {
  for (const { text, cells, outcome } of examples("docs/commands.md")) assert.equal(outcome, cells[0], text);
});

test("each difference from the documented handler is real", () => {
  for (const { text, cells, outcome, documentedHandler } of examples("docs/migrating.md")) {
    assert.deepEqual([documentedHandler, outcome], cells.slice(0, 2), text);
  }
});

test("links lead to files", () => {
  const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
  for (const page of ["README.md", ...pages.map((name) => `docs/${name}`)]) {
    for (const [, path] of read(page).matchAll(/\]\((?!http)([\w./-]+)(#.*?)?\)/g)) {
      assert.ok(existsSync(join(root, dirname(page), path)), `${page}: ${path}`);
    }
  }
});
