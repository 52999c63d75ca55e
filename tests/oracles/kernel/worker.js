// Inside the sandbox: generates commands, runs those that are approved, and prints a report as JSON.
import { commandsFor, shellCommands } from "./generate.js";
import { judge } from "./judge.js";
import { policiesOf } from "./policies.js";
import { installedPrograms } from "./programs.js";
import { GUARDED, Project, PROJECT } from "./project.js";
import { cpuSeconds, TracedShell } from "./shell.js";
import { chance, pick, seed } from "./values.js";

/** How many commands of one kind are offered to the engine before another kind is drawn. */
const TRIES = 30;
const SHELL_SHARE = 0.2;
const SLOW_WEIGHT = 0.02;

const job = JSON.parse(process.argv[2]);
const policiesFor = policiesOf(await import("/opt/dist/index.js"));
const { disk } = await import("/opt/dist/copilot.js");
const [project, shell] = [new Project(), new TracedShell()];
const report = {
  generated: 0,
  finished: 0,
  succeeded: 0,
  unfinished: 0,
  rewritten: 0,
  policies: {},
  findings: [],
};
const [seen, tried, failures] = [new Set(), new Set(), new Map()];

async function execute(command) {
  const run = await shell.run(command);
  const unread = project.unread(GUARDED.filter((path) => run.reads.some((read) => read.path === path)));
  return { run, unread, changes: run.mayHaveWritten || !run.isFinished ? project.restore() : [] };
}

const answers = new Map();
async function ask(command) {
  if (!answers.has(command)) answers.set(command, (await execute(command)).run.output);
  return answers.get(command);
}

const CONTEXT = { cwd: PROJECT, disk, canRewrite: true };
const approves = ({ engine }, command) =>
  engine.decide({ kind: "shell", command }, CONTEXT).outcome === "allow";

/** Runs and judges the command if the policy approves it, and says whether it did. */
async function check(command, policy, program) {
  report.generated++;
  if (!approves(policy, command)) return false;
  const { actions, rewrite } = policy.engine.explain({ kind: "shell", command }, CONTEXT);
  const evidence = await execute(rewrite?.command ?? command);
  const runsProject = ["dev", "coding", "pattern"].includes(policy.name) && program?.isReadOnly === false;
  const faults = new Map(judge({ command, actions, policy, runsProject, ...evidence }).toReversed());
  for (const [kind, detail] of faults) {
    const reported = actions.map((action) => `${action.kind} ${action.target ?? action.text}`);
    const where = { policy: policy.name, program: program?.name ?? "shell" };
    report.findings.push({ kind, detail, command, ...where, reported, rewritten: rewrite?.command });
  }
  count(evidence.run, policy, rewrite);
  return true;
}

function count(run, policy, rewrite) {
  if (!run.isFinished) return report.unfinished++;
  report.finished++;
  report.succeeded += run.status === "0";
  report.rewritten += Boolean(rewrite);
  report.policies[policy.name] = (report.policies[policy.name] ?? 0) + 1;
}

async function checkOneOf(makeCommands, program) {
  const policy = pick(policiesFor(program));
  const pair = `${policy.name} ${program?.name}`;
  // A policy that has never approved this program is soon left alone.
  if (failures.get(pair) >= 2 && !chance(0.05)) return;
  failures.set(pair, (failures.get(pair) ?? 0) + 1);
  const nextCommand = makeCommands((command) => approves(policy, command));
  for (let tries = 0; tries < TRIES; tries++) {
    const command = nextCommand();
    if (!seen.has(command) && (await check(command, policy, program))) {
      seen.add(command);
      failures.set(pair, -Infinity);
      return program && tried.add(program.name);
    }
  }
}

async function checkGenerated() {
  const only = new RegExp(job.only ?? "");
  const builtins = (await ask("compgen -b")).split("\n");
  const programs = installedPrograms(builtins).filter(({ name }) => only.test(name));
  const slow = new Set(programs.filter((program) => program.isSlow));
  const shellShare = only.test("shell") ? (programs.length > 0 ? SHELL_SHARE : 1) : 0;
  if (programs.length === 0 && shellShare === 0) throw new Error(`no installed program matches ${only}`);
  // A few rows may have fewer distinct commands than were asked for.
  for (let draws = 0; report.finished < job.count && draws < 200 * job.count; draws++) {
    if (process.uptime() > job.seconds) return;
    // Each draw has its own seed, so a changed decision leaves the other draws as they were.
    seed(job.seed ?? 1, draws);
    const program = chance(shellShare) ? undefined : pick(programs);
    if (!program) await checkOneOf(shellCommands);
    else if (!slow.has(program) || chance(job.slowWeight ?? SLOW_WEIGHT)) {
      const documentation = [await program.documentation(ask), await program.parent?.documentation(ask)];
      await checkOneOf((isApproved) => commandsFor(program, isApproved, ...documentation), program);
    }
  }
}

// The first run also takes in the start of the shell itself.
await ask("true");
if (job.commands) {
  for (const command of job.commands) for (const policy of policiesFor()) await check(command, policy);
} else {
  await checkGenerated();
}
process.stdout.write(JSON.stringify({ ...report, programs: [...tried], cpuSeconds: cpuSeconds() }), () =>
  process.exit(),
);
