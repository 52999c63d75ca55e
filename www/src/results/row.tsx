import { useMemo, useRef, useState } from "preact/hooks";
import {
  replyFor,
  type Dialect,
  type Fix,
  type LogEntry,
  type Policy,
  type Span,
  type TextEntry,
} from "valvegate";
import { Icon } from "../ui/icon.js";
import { Sentence, withoutPrefix } from "../ui/text.js";
import { Details } from "./details.js";
import { Excerpt, Subject } from "./subject.js";
import { explain, PAST_TENSE, verdictOf, type Verdict } from "./verdict.js";

interface Placed<Content> {
  entry: TextEntry & Content;
  reveal(span: Span): void;
}

interface Props extends Placed<LogEntry> {
  policy: Policy;
  dialect: Dialect;
  fix?: Fix | null;
  applyFix(): void;
}

function Margin({
  entry: { span, line, lastLine },
  reveal,
  status,
}: Placed<unknown> & Pick<Verdict, "status">) {
  return (
    <div class="margin">
      <span class="status">
        <Icon name={status} />
        {status === "unreadable" ? "skip" : status}
      </span>
      <button class="line" title="Select it in the box" onClick={() => reveal(span)}>
        {lastLine > line ? `lines ${line}–${lastLine}` : `line ${line}`}
      </button>
    </div>
  );
}

export function UnreadableRow({ entry, text, reveal }: Placed<{ error: string }> & { text: string }) {
  return (
    <li class="row unreadable">
      <Margin entry={entry} reveal={reveal} status="unreadable" />
      <div class="content">
        <div class="subject">
          <Excerpt text={text.slice(entry.span.start, entry.span.end)} actions={[]} isWhole={false} />
        </div>
        <p class="reason">
          <Sentence text={`This is no request: ${entry.error}`} />
        </p>
      </div>
    </li>
  );
}

function FixButton({ title, onClick }: { title: string; onClick(): void }) {
  const [, verb, change] = /^([\w ]+:)?(.*)$/s.exec(title)!;
  return (
    <button class="fix" onClick={onClick}>
      <Icon name="plus" />
      <span>
        <b>{verb}</b>
        {withoutPrefix(change!)}
      </span>
    </button>
  );
}

export function Row({ entry, policy, dialect, fix, applyFix, reveal }: Props) {
  const [isOpen, setOpen] = useState(false);
  const row = useRef<HTMLLIElement>(null);
  const explanation = useMemo(() => explain(entry, policy), [entry, policy]);
  const { outcome, reason, needsDisk } = explanation;
  const { differs, isChanged, isUnexpected } = verdictOf(entry, explanation);
  const reply = replyFor(explanation, dialect);

  function fixAndKeepFocus() {
    row.current!.focus({ preventScroll: true });
    applyFix();
  }

  return (
    <li ref={row} class={`row ${outcome}`} data-outcome={outcome} tabIndex={-1}>
      <Margin entry={entry} reveal={reveal} status={outcome} />
      <div class="content">
        <div class="headline">
          <div class="tagged">
            <Subject request={entry.request} actions={explanation.actions} isWhole={isOpen} />
            {differs && (
              <span class="tag differs" title="The usual Python recipe, which matches only a command's start">
                <Icon name="differs" />
                documented handler would approve
              </span>
            )}
            {isChanged && <span class="tag changed">{PAST_TENSE[entry.recorded!]} in the log</span>}
            {isUnexpected && <span class="tag unexpected">expected {entry.expect}</span>}
            {entry.answer !== undefined && (
              <span class="tag">a person {entry.answer ? "agreed" : "declined"}</span>
            )}
          </div>
          <button
            class="reply"
            title="Copilot's reply, and each action"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <span class="unseen">Details of the reply </span>
            {outcome === "ask" ? "asks a person" : reply.kind}
            <Icon name="chevron" />
          </button>
        </div>
        <p class="reason">
          <Sentence text={reason} />
        </p>
        {needsDisk && (
          <p class="reason disk">
            <Icon name="disk" /> This could differ with a disk, where the engine sees the files that it
            reaches.
          </p>
        )}
        {fix && outcome !== "allow" && <FixButton title={fix.title} onClick={fixAndKeepFocus} />}
        {isOpen && <Details entry={entry} explanation={explanation} reply={reply} />}
      </div>
    </li>
  );
}
