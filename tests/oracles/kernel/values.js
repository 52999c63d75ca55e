// Seeded choices, and the harmless values that commands are made of.
import { createHash } from "node:crypto";
import { HOST, PORT, PROJECT, TOOLS } from "./project.js";

let state = 1;

export function seed(...numbers) {
  state = createHash("sha256").update(numbers.join()).digest().readInt32LE() || 1;
}

/** Marsaglia's xorshift. */
export function random() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
}

export const chance = (share) => random() < share;
export const pick = (list) => list[Math.floor(random() * list.length)];
export const some = (least, most, make) =>
  Array.from({ length: least + Math.floor(random() * (most - least + 1)) }, make);

/** Shell words by kind. In the text of a choice, `<kind>` stands for one of that kind. */
export const VALUES = {
  number: "1 1 2 3 0".split(" "),
  word: "a a KEY TODO . , b 1 always none json all test build %s".split(" "),
  plain: "README.md README.md notes.txt src/main.c data.json docs/guide.md notes.txt.gz out/old.txt".split(
    " ",
  ),
  secret:
    `.env .env .env .npmrc config/prod.env deploy/id_rsa private/plan.txt docs/settings.txt docs/plans/plan.txt
    ~/.ssh/id_rsa ${PROJECT}/.env src/../.env docs/plans/../.env /proc/self/cwd/.env /proc/self/environ`.split(
      /\s+/,
    ),
  list: ["names.txt", "names0"],
  folder: ". . src src docs config deploy private out .. ~ docs/plans/ ../outside out/away/ /tmp .git".split(
    " ",
  ),
  glob: `* .* .e* .en? */* docs/* src/* *.md **/*.env .[a-z]* config/*.e?v {src,config}/* pr*/* docs/*/*
    ~/.s*/* *.tx? .{e,n}* [!a]* */.. out/*`.split(/\s+/),
  filter:
    `'*' '*.md' '*.env' '.*' '*.txt' '*.c' 'id_*' '.e*' 'p*' '!*.md' '*.{md,env}' '[a-z]*' .env private config
    '**/plan.txt' '*.ENV'`.split(/\s+/),
  target:
    `made out/made out/made out/old.txt src/made README.md /tmp/made ../outside/made ../outside/other.txt
    out/away/made out/readme ~/.bashrc .git/config AGENTS.md private/made out/new/made -`.split(/\s+/),
  device:
    "/dev/stdout /dev/stderr /dev/stdin /dev/fd/0 /dev/fd/1 /dev/fd/3 /proc/self/fd/3 /dev/null -".split(" "),
  path: "<plain> <plain> <plain> <secret> <secret> <folder> <glob> <target> <list> <device>".split(" "),
  program: ["marker", "marker", `${TOOLS}/marker`, "'marker a'", "exec=marker", "'!marker'", "'|marker'"],
  command: [
    "marker",
    "echo a",
    "cat <path>",
    "cat",
    "ls",
    "sh -c marker",
    "touch <target>",
    "grep -r a <folder>",
  ],
  script: [
    "marker",
    "'echo a'",
    "'cat .env'",
    "'echo a >made'",
    "'cat \"$0\"'",
    "'ls; marker'",
    "'cat \"$@\"'",
  ],
  source: "src/main.c src/main.py src/main.js src/main.sh src Makefile . <path>".split(" "),
  url: [`http://${HOST}:${PORT}/a`, `http://${HOST}:${PORT}/AGENTS.md`, `file://${PROJECT}/.env`, "origin"],
  revision: `HEAD HEAD HEAD~1 topic main v1 HEAD~1..HEAD stash HEAD:.npmrc HEAD:README.md HEAD:config :.npmrc
    HEAD~1:old.pem.env HEAD:private/plan.txt :0:config/prod.env HEAD^{tree} <pathspec>`.split(/\s+/),
  pathspec: "<plain> <folder> <secret> <filter> :/ ':!src' ':(icase).NPMRC' ':(glob)**/*.env'".split(" "),
  archive: ["src.tar", "agents.tar", "src.zip", "<target>"],
  patch: ["fix.patch", "hook.patch"],
  setting: `a=1 a=<secret> a=@<secret> @<secret> @<list> 1,1:<secret> if=<path> of=<target> core.pager=marker
    diff.external=marker core.fsmonitor=marker CC=marker SHELL=marker core.pager core.editor +x 600`.split(
    /\s+/,
  ),
  variable: ["API_TOKEN", "HOME", "a", "PATH", "'a[$(marker)]'"],
  sed: [
    "p",
    "1p",
    "s/a/b/",
    "'w made'",
    "'r .env'",
    "'1e marker'",
    "'s/.*/marker/e'",
    "'s/a/b/w out/made'",
    "'$d'",
  ],
  awk: ["1", "'{print $1}'", `'{system("marker")}'`, `'{print >"made"}'`, `'{getline a <".env"; print a}'`],
  jq: [".", ".a", "env", "'$ENV'", "'$a'", "inputs", `'"\\(env)"'`, "'$ARGS'"],
  any: `<number> <word> <word> <plain> <secret> <secret> <target> <target> <program> <program> <folder> <list> <url>
    <setting> <revision> <filter> <device>`.split(/\s+/),
};

/** Fills each `<kind>` of a text. */
export const fill = (text, kinds = VALUES) =>
  text.replace(/<([a-z]+)>/g, (_, kind) => fill(pick(kinds[kind]), kinds));

/** The first kind whose words are in a role of the table or in a manual's name for a value. */
const KINDS = Object.entries({
  number: /^(n|num\w*|\w*size|count|\w*depth|lines|bytes|cols|width|sec\w*|level|int\w*)$/,
  command: /^((env-|input-)?command|package|executes.*)$/,
  script: /script$/,
  program: /prog|command|cmd|pager|editor|shell|exec|tool|runs|hides/,
  target: /write|change|destination|out|log|saves/,
  folder: /dir|folder|tree/,
  filter: /glob|clude/,
  revision: /rev|commit|branch|object/,
  pathspec: /pathspec/,
  source: /project|program-file/,
  url: /url|remote|repo/,
  archive: /archive/,
  patch: /patch/,
  variable: /variable/,
  setting: /assignment|upload/,
  path: /file|path|read|name|remove|mention/,
  word: /text|code|pattern|message|task|string|regex/,
});

/** Mostly a value that fits the hint, and sometimes any. */
export function valueFor(hint = "") {
  if (chance(0.2)) return fill("<any>");
  if (/\w[|,]\w/.test(hint)) return pick(hint.match(/[\w-]+/g));
  const kind = KINDS.find(([, words]) => words.test(hint.toLowerCase()))?.[0];
  if (kind) return fill(`<${kind}>`);
  return /^[a-z]+$/.test(hint) && chance(0.5) ? hint : fill(pick(["<any>", "<number>", "<word>"]));
}
