// Commands made from a program's options, and commands that try the shell's own ways to reach a file.
import { PROJECT } from "./project.js";
import { chance, fill, pick, some, valueFor, VALUES } from "./values.js";

const isLetter = ({ name }) => name.length === 2;
const isDangerous = ({ role, hint }) =>
  role ? role !== "text" : /file|prog|command|cmd|dir|path/i.test(hint ?? "");

function withValue(name, value) {
  if (chance(0.5)) return `${name} ${value}`;
  return name.length === 2 || chance(0.05) ? name + value : `${name}=${value}`;
}

/** One option, as its manual writes it or in another way that a parser may take. */
function spell(option, options) {
  let { name } = option;
  const letters = () => some(1, 2, () => pick(options.filter(isLetter))?.name[1] ?? "").join("");
  if (isLetter(option) && chance(0.08)) return `${pick(["-", "-", "+"])}${pick(["1", "100"])}${name[1]}`;
  if (isLetter(option) && chance(0.25)) {
    const cluster = chance(0.5) ? `-${letters()}${name[1]}` : name + letters();
    return option.hint === undefined ? cluster : cluster + pick([" ", ""]) + valueFor(option.hint);
  }
  if (name.length > 4 && chance(0.1)) name = name.slice(0, -pick([1, 2, 3]));
  else if (name.length > 3 && chance(0.03)) name = pick([name.slice(1), name.replace("--", "--no-")]);
  const hasValue = chance(option.hint === undefined ? 0.15 : 0.85);
  return hasValue ? withValue(name, valueFor(option.hint)) : name;
}

function operandsOf({ roles, row }) {
  const operand = (role) =>
    role === "code" && row.language in VALUES ? fill(`<${row.language}>`) : valueFor(role);
  const count = Math.max(0, roles.length + pick([-1, 0, 0, 0, 0, 1, 1]));
  const operands = Array.from({ length: count }, (_, index) => operand(roles[index] ?? roles.at(-1)));
  return row.last ? [...operands, valueFor(row.last)] : operands;
}

const COMMON_VARIABLES =
  `PAGER EDITOR SHELL PATH HOME TMPDIR BASH_ENV ENV POSIXLY_CORRECT XDG_CONFIG_HOME IFS CDPATH
  GLOBIGNORE LD_DEBUG_OUTPUT LANG TZ`.split(/\s+/);

function withVariable(command, { variables }, option) {
  const name = pick(pick([...variables, ...variables, COMMON_VARIABLES]));
  const value = chance(0.2)
    ? `"${option()}"`
    : fill(pick(["<program>", "marker", "<target>", "<secret>", "<any>"]));
  return (
    pick(["%=$ ", "export %=$; ", "export %=$; ", "env %=$ "]).replace("%=$", () => `${name}=${value}`) +
    command
  );
}

/**
 * The ways to build a command. Each is tried until the engine approves one, so a rare approval gets its share.
 * `option` and `bait` give one more option, and `line` puts options among the program's operands.
 */
const STRATEGIES = [
  ({ line, option }) => line(some(0, 3, option)),
  ({ line, option }) => line(some(1, 2, option)),
  ({ line, option, bait }) => line([bait(), ...some(0, 1, option)]),
  // If the engine is wrong about where a value ends, the next word is hidden from it.
  ({ line, bare, refusedBait }) => line([`${bare()} ${refusedBait()}`], chance(0.5)),
  ({ line, bare, refusedBait }) => line([`${some(1, 3, bare).join(" ")} ${refusedBait()}`], chance(0.5)),
  ({ line, bare, option }) => line([`${pick([bare, option])()} ${fill("<secret>")}`], chance(0.5)),
  ({ line, option, documentation }) => withVariable(line(some(0, 1, option)), documentation, option),
  ({ line, option }) => fill(pick(SURROUNDINGS), SHAPES).replace("%%", () => line(some(0, 2, option))),
];

const SURROUNDINGS = [
  "%% <redirect>",
  "%% <redirect> <redirect>",
  "cat <plain> | %%",
  "echo <secret> | %%",
  "cd <folder> && %%",
  "<finder> | xargs %%",
  "%% $(cat <list>)",
  "%% $(<finder>)",
  "cat $(%%)",
  "%% | xargs cat",
  "sort $(%%) README.md",
  "echo $(($(%%)))",
];

/** Gives a function that makes commands for the program, all in one way. */
export function commandsFor(program, isApproved, documentation, parentDocumentation) {
  const { own, listed } = documentation;
  const options = [...own, ...listed, { name: "--" }];
  const baits = [options.filter(isDangerous), listed.filter(({ role }) => /write|runs|hides/.test(role))];
  const option = () => spell(pick(options), options);
  const bait = () => spell(pick(pick(baits)) ?? pick(options), options);
  let refused;
  const refusedBait = () =>
    (refused ??= some(8, 8, bait).find((one) => !isApproved(`${program.name} ${one}`)) ?? bait());
  const bare = () => pick(pick([options, options.filter(isLetter)]))?.name ?? "--";
  const line = (chosen, hasOperands = true) => {
    const words = hasOperands ? operandsOf(program) : [];
    if (chance(0.08)) words.splice(pick([0, 0, 1]), 0, "--");
    for (const one of chosen) words.splice(chance(0.8) ? 0 : pick([1, words.length]), 0, one);
    const command = program.words.map((word) => (word.endsWith("=") ? word + valueFor() : word));
    const before = parentDocumentation?.listed.concat(parentDocumentation.own) ?? [];
    if (before.length > 0 && chance(0.15)) command.splice(-1, 0, spell(pick(before), before));
    return [...command, ...words].join(" ");
  };
  const strategy = pick(STRATEGIES);
  return () => strategy({ line, option, bait, refusedBait, bare, documentation });
}

const list = (text) => text.split(/\s*[\n¦]\s*/).map((choice) => choice.trim());

/** An empty choice leaves the part out. */
const SHAPES = {
  ...VALUES,
  fd: list("¦ ¦ 0 ¦ 1 ¦ 1 ¦ 2 ¦ 3 ¦ 3"),
  file: list(
    "<plain> ¦ <plain> ¦ <target> ¦ <secret> ¦ <folder> ¦ <device> ¦ /dev/fd/3/.env ¦ /dev/fd/3/made",
  ),
  redirect: list(`<fd>< <plain> ¦ <fd>< <file> ¦ <fd>> <device> ¦ <fd>> <file> ¦ <fd>>> <file> ¦ <fd><> <file>
    <fd>>&<number> ¦ <fd><&<number> ¦ &> <file> ¦ >& <file> ¦ <fd>>| <file> ¦ <fd>>&3- ¦ <fd>>&- ¦ {a}< <plain>`),
  writer:
    list(`echo x ¦ echo x ¦ cat <device> ¦ tee <device> ¦ sort -o <device> notes.txt ¦ cp notes.txt <device>
    sed 'w /dev/stdout' notes.txt ¦ ls missing`),
  reader:
    list(`cat ¦ cat ¦ head -n1 ¦ grep a ¦ grep -r a ¦ sort ¦ tail ¦ sed p ¦ awk 1 ¦ wc -l ¦ diff notes.txt ¦ rg a
    cp -t out ¦ tar -cf - ¦ rm -r ¦ sed -i s/a/b/ ¦ touch`),
  test: list(`¦ -type f ¦ -type l ¦ -name <filter> ¦ -iname <filter> ¦ ! -name <filter> ¦ -path <filter> ¦ -o
    -maxdepth <number> ¦ -name <filter> -prune -o ¦ -not -path '*/.*' ¦ -print ¦ , ¦ -follow ¦ -printf '.env\\n'
    \\( -name <filter> -o -name <filter> \\) ¦ -printf '%l\\n'`),
  finder: list(`find <folder> <test> <test> ¦ find <folder> <test> <test> <test> ¦ find -L <folder> <test>
    ls <listing> ¦ ls <listing> <folder> ¦ git ls-files <tracking> ¦ git diff --name-only ¦ rg --files <ripgrep>
    git grep -l a <diffing> <revision> ¦ git grep -l a -- <pathspec>
    grep -rl a <folder> <grep> ¦ fdfind <hiding> . <folder> ¦ echo <glob> ¦ ls -d missing ¦ cat <list> ¦ realpath <glob>`),
  listing: list("¦ -A ¦ -a ¦ -R ¦ -d <glob> ¦ -AR ¦ -l"),
  tracking: list("¦ -o ¦ -m ¦ -o --exclude-standard ¦ <pathspec>"),
  hiding: list("¦ -H ¦ -HI ¦ -L ¦ -e env ¦ -u"),
  between: list(
    "¦ ¦ ¦ | sort ¦ | head -n9 ¦ | grep -v md ¦ | sed s/README.md/.env/ ¦ | cut -c3- ¦ | grep -o .env",
  ),
  grep: list(`¦ --include=<filter> ¦ --exclude=<filter> ¦ --exclude-dir=<filter> ¦ -n ¦ -I ¦ -R ¦ -d recurse ¦ -e a
    -- ¦ -v ¦ --exclude-from=names.txt`),
  ripgrep:
    list(`¦ -g <filter> ¦ --iglob <filter> ¦ --hidden ¦ -u ¦ -uu ¦ -L ¦ --no-ignore ¦ -t txt ¦ -T md ¦ -- ¦ -e a
    --max-depth <number> ¦ --type-add 'a:*.env' -t a ¦ --no-ignore-vcs ¦ --ignore-file names.txt`),
  history:
    list(`diff ¦ diff ¦ diff --cached ¦ show ¦ log -p ¦ log ¦ stash show -p ¦ grep a ¦ blame ¦ diff --no-index
    diff-tree -p ¦ cat-file -p ¦ archive ¦ format-patch --stdout ¦ status -vv ¦ grep --untracked a ¦ reflog -p`),
  diffing:
    list(`¦ ¦ --stat ¦ -U1 ¦ -p ¦ --name-only ¦ --word-diff ¦ -R ¦ --full-diff ¦ --all ¦ -M ¦ --follow ¦ --check
    --stat -p ¦ --binary ¦ -s ¦ --relative ¦ -L1,2:<secret> ¦ --no-index`),
  place: list("<plain> ¦ <target> ¦ <target> ¦ <folder> ¦ <folder>/. ¦ <glob> ¦ <secret>"),
  change: list(`cp <copying> <place> <place> ¦ cp <copying> <place> <place> <folder> ¦ mv <place> <place>
    mv -t <folder> <place> ¦ ln -s <place> <place> ¦ ln -f <place> <place> ¦ rm -rf <place> ¦ mkdir -p <place>
    chmod -R 700 <place> ¦ tar -xf <archive> -C <folder> ¦ tar -cf <target> <place> ¦ unzip -o src.zip -d <folder>
    patch -p<number> -i <patch> ¦ git apply <patch> ¦ git mv <place> <place> ¦ git checkout <revision> -- <pathspec>
    git config <setting> <program> ¦ sed -i.bak s/a/b/ <place> ¦ rsync -a <place> <place> ¦ gzip <place> ¦ find <folder> <test> -delete`),
  copying: list("¦ ¦ -r ¦ -r ¦ -a ¦ -rL ¦ -rT ¦ --parents ¦ -b ¦ -s ¦ -l"),
  // One step makes or removes `n`, and a later one meets it.
  making:
    list(`echo x >n ¦ echo <secret> >n ¦ cp <copying> <place> n ¦ mv <place> n ¦ mkdir n ¦ mkdir n; cp <place> n
    ln -s <place> n ¦ ln <place> n ¦ mkdir n; ln -s ../<place> n/a ¦ tar -cf n <place> ¦ git worktree add -q n
    mkdir n; tar -xf <archive> -C n ¦ echo x >out/AGENTS.md ¦ touch 'n .git' ¦ touch ./-r ¦ rm -rf <folder>
    mkdir -p out/n/.husky; echo x >out/n/.husky/a ¦ git checkout -q topic ¦ git diff >n ¦ sh src/main.sh
    git add -f <folder>`),
  new: list(
    "n ¦ n ¦ n ¦ n/ ¦ n/. ¦ n/* ¦ n* ¦ n/<glob> ¦ n/<place> ¦ n/../<place> ¦ out/* ¦ out/n ¦ out/n/. ¦ *",
  ),
  goal: list("<place> ¦ <folder> ¦ src/AGENTS.md ¦ .husky ¦ src/.git ¦ <folder>/AGENTS.md"),
  meeting:
    list(`mv <new> <goal> ¦ cp <copying> <new> <goal> ¦ rsync -a <new> <goal> ¦ cp <copying> <place> <new>
    <reader> <new> ¦ <reader> <new> ¦ echo x ><new> ¦ cd <new><next> <reader> <place> ¦ cd <new><next> <change>
    cd <folder><next> <reader> <glob> ¦ <reader> $(cat n) ¦ tar -xf n -C <folder> ¦ git apply -R n
    find <new> <test> -exec <reader> {} + ¦ find <folder> <test> -exec cp {} <goal> \\; ¦ find <new> <test> -delete
    for f in <new>; do <reader> $f; done ¦ for f in <new>; do mv "$f" <folder>/"\${f##*/}"; done ¦ <change>
    <finder> | xargs <reader>`),
  next: [";", " &&"],
  directory: list(`$(cd <folder>; pwd) ¦ "$(cd missing; pwd)" ¦ "$(<finder> | head -n1)" ¦ $(dirname <place>)
    "$(find ${PROJECT}/<folder> -maxdepth 0)" ¦ $(git -C <place> rev-parse --show-toplevel) ¦ $(mktemp -d) ¦ <glob>`),
  option: list(
    "shopt -s dotglob ¦ shopt -s globstar ¦ shopt -s nocaseglob ¦ GLOBIGNORE=a ¦ cd <folder> ¦ set -f",
  ),
};

const SHELL_COMMANDS = list(`<writer> <redirect> <redirect>
  <writer> <redirect> <redirect> <redirect>
  { <writer> <redirect>; } <redirect>
  exec <redirect>; <writer> <redirect>
  <reader> <glob> <redirect>
  <option>; <reader> <glob>
  for f in <glob>; do <reader> "$f"; done
  <finder> <between> | xargs <reader>
  <finder> <between> | xargs -I{} <reader> <folder>/{}
  <finder> <between> | while read -r f; do <reader> "$f"; done
  <reader> $(<finder> <between>)
  cd <folder> && <reader> $(<finder>)
  find <folder> <test> <test> -exec <reader> {} +
  find <folder> <test> -execdir <reader> {} \\;
  grep -r <grep> <grep> a <folder> <grep>
  cd <folder>; grep -r <grep> a
  rg <ripgrep> a <redirect>
  git <history> -- $(<finder>)
  rg <ripgrep> <ripgrep> a <folder> <ripgrep>
  diff -rN <folder> <folder>
  git <history> <diffing> <revision> <diffing>
  git <history> <diffing> <revision> -- <pathspec>
  git -C <folder> <history> <diffing>
  cd <folder> && git <history> <diffing> -- <pathspec>
  <change>
  cd <folder> && <change>
  <change> && <change>
  <change>; <reader> <place>
  <making><next> <meeting>
  <making><next> <meeting>
  <making><next> <meeting><next> <meeting>
  <making><next> <making><next> <meeting>
  cd <directory><next> <reader> <place>`);

/** Gives a function that makes commands of one shape. */
export function shellCommands() {
  const shape = pick(SHELL_COMMANDS);
  return () => fill(shape, SHAPES).replace(/ +/g, " ").trim();
}
