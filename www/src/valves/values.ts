// What a field shows for a value, which after an import may be of any type.
import { exportValves, presets, valveTable, type ValveInfo, type Valves } from "valvegate";

export function isOn({ name, default: fallback }: ValveInfo, valves: Valves): boolean {
  const value = valves[name] ?? fallback;
  if (typeof value === "boolean") return value;
  try {
    // The engine knows the spellings of "on", and exports each of them as `true`.
    return exportValves({ [name]: value }, "env").includes(`${name}=true`);
  } catch {
    return false;
  }
}

export function textOf({ name, default: fallback }: ValveInfo, valves: Valves): string {
  const value = valves[name] ?? fallback;
  return typeof value === "string" ? value : JSON.stringify(value);
}

const shownValue = (valve: ValveInfo, valves: Valves): boolean | string =>
  (valve.type === "switch" ? isOn : textOf)(valve, valves);

export const isSet = (valve: ValveInfo, valves: Valves): boolean =>
  shownValue(valve, valves) !== valve.default;

const NAMES = new Set<string | null>(valveTable.map(({ name }) => name));

export const isValve = (name: string | null): boolean => NAMES.has(name);

/** The name of the preset that these valves amount to. */
export function presetOf(valves: Valves): string | undefined {
  const isSame = (preset: Valves) =>
    valveTable.every((valve) => shownValue(valve, valves) === shownValue(valve, preset));
  if (!Object.keys(valves).every(isValve)) return undefined;
  return Object.entries(presets).find(([, preset]) => isSame(preset))?.[0];
}
