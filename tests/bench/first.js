// Prints the milliseconds from import to the first decision, in this new process.
import { engines } from "./engines.js";

const [name, peers] = process.argv.slice(2);
const start = performance.now();
const approves = await (await engines[name](peers))("grep -n TODO src/app.ts | head -5");
const elapsed = performance.now() - start;
if (!approves) throw new Error(`${name} refused a command that it should approve`);
console.log(elapsed);
