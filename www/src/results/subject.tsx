// What a request asks for, with the offending parts marked.
import { printable, type Action, type Outcome, type RequestLike } from "valvegate";
import { stretches, type Stretch } from "../ui/text.js";

const SHORT = { characters: 320, lines: 4 };
const WHOLE = { characters: 50_000, lines: Infinity };
/** How much is shown before an offending part that lies far into the text. */
const LEAD_CHARACTERS = 60;
const STRICTEST_LAST: Outcome[] = ["allow", "ask", "deny"];
/** Control and direction characters could make a command look like another. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}]/gu;

function Part({ text, tone }: Stretch<Outcome>) {
  const visible = text.replace(UNSEEN, printable);
  return tone === "deny" || tone === "ask" ? (
    <mark class={tone}>{visible}</mark>
  ) : (
    <span class={tone}>{visible}</span>
  );
}

export function Excerpt({ text, actions, isWhole }: { text: string; actions: Action[]; isWhole: boolean }) {
  const { characters, lines } = isWhole ? WHOLE : SHORT;
  const endFrom = (start: number) =>
    start +
    text
      .slice(start, start + characters)
      .split("\n")
      .slice(0, lines)
      .join("\n").length;
  const byStrictness = STRICTEST_LAST.flatMap((outcome) =>
    actions.filter((action) => action.outcome === outcome),
  );
  const strictest = byStrictness.at(-1)?.outcome;
  const offence =
    actions.find(({ outcome }) => outcome === strictest && outcome !== "allow")?.span.start ?? 0;
  const start =
    offence < endFrom(0) ? 0 : Math.max(text.lastIndexOf("\n", offence) + 1, offence - LEAD_CHARACTERS);
  const end = endFrom(start);
  const spans = byStrictness
    .filter(({ kind, outcome }) => kind === "run" || outcome !== "allow")
    .map(({ span, outcome }) => ({
      span: { start: span.start - start, end: span.end - start },
      tone: outcome,
    }));

  return (
    <code>
      {start > 0 && <span class="cut">… </span>}
      {stretches(text.slice(start, end), spans).map((stretch, index) => (
        <Part key={index} {...stretch} />
      ))}
      {end < text.length && <span class="cut"> …</span>}
    </code>
  );
}

/** A request nested deeper than the call stack can be parsed, but not printed. */
function fieldsOf(request: RequestLike): string {
  try {
    return JSON.stringify(request, (key, value) => (key === "kind" ? undefined : value)) ?? "";
  } catch {
    return "…";
  }
}

export function Subject({
  request,
  actions,
  isWhole,
}: {
  request: RequestLike;
  actions: Action[];
  isWhole: boolean;
}) {
  // A log keeps a malformed request as it was, even `null`.
  const { kind, fullCommandText, command } = request ?? {};
  const shellText = fullCommandText || command;
  if (kind === "shell" && typeof shellText === "string") {
    return (
      <div class="subject">
        <Excerpt text={shellText} actions={actions} isWhole={isWhole} />
      </div>
    );
  }
  const [first] = actions;
  return (
    <div class="subject">
      {typeof kind === "string" && <span class="kind">{printable(kind.slice(0, 40))}</span>}
      {first && first.kind !== "other" ? (
        <code>
          <Part text={first.text} tone={first.outcome} />
        </code>
      ) : (
        <Excerpt text={fieldsOf(request)} actions={[]} isWhole={isWhole} />
      )}
    </div>
  );
}
