// Older runtimes type commands into an interactive bash, where text is not what it is to `bash -c`:
// a tab completes, control characters and (in the C locale) non-ASCII bytes edit the line, and
// `!x` or a leading `^` recalls history.
import type { PermissionRequest } from "../types.js";

const altered = /[^\n -~]|![^ =\n]|^\^/m;

/** A request, with what the model can do about its refusal. */
export type Hinted = PermissionRequest & { hint?: string };

/** Text that cannot be read as bash. The engine approves it only where any command may run. */
export function unreadable(text: string, hint: string): Hinted {
  return { kind: "shell", fullCommandText: text, shellType: "terminal", hint };
}

/** A command that does in a terminal just what this one does in a script. */
export function verbatim(command: string): string {
  if (!altered.test(command)) return command;
  const hex = (text: string): string => Buffer.from(text).toString("hex").replace(/../g, "\\x$&");
  return `eval $'${command.replace(/[\\']/g, "\\$&").replace(/[^\n -~]+|!|^\^/gm, hex)}'`;
}

/** Whether a program is known to take its input in whole lines, if it takes any. */
export function leavesLinesWhole(command: string): boolean {
  return /^(bash|cat|cd|echo|ls|pwd|sh|sleep)( |$)/.test(command);
}

/**
 * What `write_bash` asks for. Whatever the running program leaves unread goes to the shell, so input
 * is judged as a command. That holds only for one whole line: after `head -c5`, the shell would
 * read `echo rm x` as `rm x`.
 */
export function typedRequests(input: string, mayCutLines: boolean): Hinted[] {
  const text = input.replace(/\{enter\}|\r\n?/g, "\n");
  const line = text.replace(/(?<!\n)\n+$/, "");
  const requests: Hinted[] = line.trim() ? [{ kind: "shell", fullCommandText: line }] : [];
  if (line === text || altered.test(line) || /\n|<<|\\$|\{(up|down|left|right|backspace)\}/.test(line)) {
    requests.push(unreadable(input, "type one whole line of plain text, and end it with {enter}"));
  } else if (mayCutLines && /\W/.test(line)) {
    requests.push(unreadable(input, "a program in this shell may take part of the line: use the bash tool"));
  }
  return requests;
}
