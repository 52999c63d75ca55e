import { printable, type Explanation, type LogEntry, type Reply } from "valvegate";
import { counted, Sentence } from "../ui/text.js";

const MOST_ACTIONS = 100;

interface Props {
  entry: LogEntry;
  explanation: Explanation;
  reply: Reply;
}

export function Details({ entry: { cwd, user }, explanation, reply }: Props) {
  const { actions, documentedHandler } = explanation;
  return (
    <div class="details">
      {(cwd || user) && (
        <p class="help origin">
          Requested{user && ` for ${printable(user)}`}
          {cwd && <Sentence text={` in \`${printable(cwd)}\``} />}.
        </p>
      )}
      <h3>{counted(actions.length, "action")}</h3>
      <ul>
        {actions.slice(0, MOST_ACTIONS).map(({ outcome, kind, text, reason, pattern }, index) => (
          <li key={index} class={outcome}>
            <span class="status">{outcome}</span>
            <div>
              <span class="kind">{kind}</span>
              <code>{text}</code>
              <p class="reason">
                <Sentence text={reason} />
                {pattern !== null && (
                  <>
                    , at <code>{pattern}</code>
                  </>
                )}
              </p>
            </div>
          </li>
        ))}
      </ul>
      {actions.length > MOST_ACTIONS && <p class="help">Only the first {MOST_ACTIONS} are listed.</p>}
      <h3>Copilot gets{explanation.outcome === "ask" && ", if there is nobody to ask"}</h3>
      <pre>{JSON.stringify(reply, null, 2)}</pre>
      <p class="help">
        The documented handler, which is the usual Python recipe and matches only a command's start, would{" "}
        {documentedHandler === "allow" ? "approve" : "refuse"} this.
      </p>
    </div>
  );
}
