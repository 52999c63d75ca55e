// Prints the milliseconds from import to the first decision, in this new process.
import { engines } from "./engines.js";

const [name, peers] = process.argv.slice(2);
const [usage, start] = [process.cpuUsage(), performance.now()];
const approves = await (await engines[name](peers))("grep -n TODO src/app.ts | head -5");
const [clock, { user, system }] = [performance.now() - start, process.cpuUsage(usage)];
if (!approves) throw new Error(`${name} refused a command that it should approve`);
console.log(JSON.stringify({ clock, cpu: (user + system) / 1000 }));
