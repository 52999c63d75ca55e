const [WIDTH, LABELS, ROW] = [640, 180, 22];

function panel([title, rows], top) {
  const scale = (WIDTH - LABELS - 70) / Math.max(...Object.values(rows));
  const bars = Object.entries(rows).map(([name, value], index) => {
    const [y, length] = [top + (index + 1) * ROW, Math.max(1, value * scale)];
    return `<text x="${LABELS - 8}" y="${y}" text-anchor="end">${name}</text>
<rect x="${LABELS}" y="${y - 12}" width="${length.toFixed(1)}" height="16" fill="${name.startsWith("valvegate") ? "#0f766e" : "#a8b0ba"}"/>
<text x="${(LABELS + length + 6).toFixed(1)}" y="${y}">${value.toFixed(1)}</text>`;
  });
  return `<text x="16" y="${top}" font-weight="bold">${title}</text>\n${bars.join("\n")}`;
}

/** Bars on a linear scale, one panel for each measure. */
export function chart(measures) {
  let height = 0;
  const panels = measures.map((measure) => {
    const top = height + ROW + 4;
    height += (Object.keys(measure[1]).length + 2) * ROW;
    return panel(measure, top);
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" font-family="sans-serif" font-size="13" fill="#1f2933">
<rect width="100%" height="100%" fill="#fff"/>
${panels.join("\n")}
</svg>\n`;
}
