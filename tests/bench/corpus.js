import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { scratch } from "../support/scratch.js";

const BUILT_IN = [
  "ls -la",
  "cat src/server/routes.ts",
  'grep -rn "createServer" src --include="*.ts" | head -n 20',
  "sed -n '40,80p' src/server/routes.ts",
  "nl -ba lib/parser.py | sed -n '120,160p'",
  "find . -name '*.test.js' -not -path './node_modules/*' | sort",
  "git status --short && git diff --stat",
  "cd packages/core && pytest -q tests/test_parser.py 2>&1 | tail -n 30",
  "rm -rf build; npm run build",
  "sed -i 's/timeout = 30/timeout = 60/' config/settings.py",
  "python -c \"import json; print(json.load(open('package.json'))['version'])\"",
  `cat <<'EOF' > check.py\n${"print(sum(number * number for number in range(10)))\n".repeat(12)}EOF`,
];

/** The built-in commands come this many times, so that a pass over them is long enough to time. */
const REPEATS = 50;

/** A file of `{ task, command }` lines, or of one command a line. */
export function readCorpus(path) {
  if (!path)
    return Array(REPEATS)
      .fill(BUILT_IN)
      .flat()
      .map((command) => ({ command }));
  const lines = readFileSync(path, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => (path.endsWith(".jsonl") ? JSON.parse(line) : { command: line }));
}

/** Every other task, in order of first appearance, is for tuning. A corpus without tasks is all held out. */
export function commandsOf(corpus, { isTuning }) {
  const tasks = [...new Set(corpus.map(({ task }) => task))];
  const tuning = new Set(tasks.filter((task, index) => task !== undefined && index % 2 === 0));
  return corpus.filter(({ task }) => tuning.has(task) === isTuning).map(({ command }) => command);
}

export const shell = (fullCommandText) => ({ kind: "shell", fullCommandText });

/** A relative path whose folders have no dot in their names, so it stays inside and is no other path's folder. */
const FILE_IN_FOLDER = /(?<![^\s"'])(?:[\w-]{1,80}\/)+[\w-]{1,80}\.\w{1,8}(?![^\s"'])/g;

/** A project with the files that the commands name, so that the engine finds them as it would in use. */
export function projectFor(commands) {
  const files = new Set(commands.flatMap((command) => command.match(FILE_IN_FOLDER) ?? []));
  const folder = scratch(Object.fromEntries([...files].map((name) => [name, ""])));
  for (const args of [
    ["init", "--quiet"],
    ["add", "."],
  ])
    execFileSync("git", args, { cwd: folder });
  return { folder, fileCount: files.size };
}
