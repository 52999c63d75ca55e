const PATHS = {
  valve: "M3 10v10l18-10v10zM12 15V4M7.5 4h9",
  // A piping diagram draws an open valve hollow and a shut one filled.
  allow: "M3 6v12L21 6v12z",
  deny: "M3 6v12L21 6v12z",
  ask: "M3 6v12L21 6v12zM5 8v8M7 9.5v5M9 11v2",
  unreadable: "M12 4 3 20h18zM12 10v4M12 17v.1",
  differs: "M5 9h14M5 15h14M16 4 8 20",
  disk: "M3 14h18v6H3zM3 14l3-9h12l3 9M17 17h.1",
  undo: "M8 5 4 9l4 4M4 9h11a5 5 0 0 1 0 10h-4",
  redo: "m16 5 4 4-4 4M20 9H9a5 5 0 0 0 0 10h4",
  theme: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16v16M14 5v14M16 6v12M18 8v8",
  link: "M9 7H7a5 5 0 0 0 0 10h2M15 7h2a5 5 0 0 1 0 10h-2M8 12h8",
  plus: "M12 5v14M5 12h14",
  chevron: "m7 10 5 5 5-5",
  close: "m6 6 12 12M18 6 6 18",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
