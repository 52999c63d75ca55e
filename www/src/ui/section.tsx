import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./icon.js";

interface Props {
  title: string;
  note?: string;
  /** How many things in it deserve a look. It opens when that grows, and only the visitor closes it. */
  news: number;
  children: ComponentChildren;
}

/** A part of a pane that folds away. */
export function Section({ title, note, news, children }: Props) {
  const details = useRef<HTMLDetailsElement>(null);
  const seen = useRef(0);
  useLayoutEffect(() => {
    if (news > seen.current) details.current!.open = true;
    seen.current = news;
  }, [news]);

  return (
    <details ref={details} class="section">
      <summary>
        <Icon name="chevron" />
        <h3>{title}</h3>
        <span>{note}</span>
      </summary>
      {children}
    </details>
  );
}
