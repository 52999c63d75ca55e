import { readFileSync } from "node:fs";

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

/** A file of `{ task, command }` lines, or of one command a line. */
export function readCorpus(path) {
  if (!path) return BUILT_IN.map((command) => ({ command }));
  const lines = readFileSync(path, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => (path.endsWith(".jsonl") ? JSON.parse(line) : { command: line }));
}

/** Every other task, in order of first appearance, is for tuning. A corpus without tasks is all held out. */
export function halves(corpus) {
  const tasks = [...new Set(corpus.map(({ task }) => task))];
  const tuning = new Set(tasks.filter((task, index) => task !== undefined && index % 2 === 0));
  const commands = (isTuning) =>
    corpus.filter(({ task }) => tuning.has(task) === isTuning).map(({ command }) => command);
  return { tuning: commands(true), heldOut: commands(false) };
}
