import { grouped } from "../ui/text.js";

interface Props {
  page: number;
  pageRows: number;
  rows: number;
  turnTo(page: number): void;
}

export function Pager({ page, pageRows, rows, turnTo }: Props) {
  const last = Math.ceil(rows / pageRows) - 1;
  if (last < 1) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <span aria-live="polite">
        {grouped(page * pageRows + 1)}–{grouped(Math.min((page + 1) * pageRows, rows))} of {grouped(rows)}
      </span>
      {Object.entries({ First: 0, Previous: page - 1, Next: page + 1, Last: last }).map(([label, to]) => {
        const isOff = to === page || to < 0 || to > last;
        return (
          <button key={label} aria-disabled={isOff} onClick={() => isOff || turnTo(to)}>
            {label}
          </button>
        );
      })}
    </nav>
  );
}
