// The valves that a server holds at one moment. A plugin's other settings go no further than here.
import type { Valves } from "../types.js";
import { isObject, type FunctionApi, type JsonObject } from "./api.js";

export interface Snapshot {
  valves: Valves;
  userValves?: Valves;
  /** The permission valves that the plugin's form shows. */
  declared: string[];
}

const permissionEntries = (object: JsonObject): [string, unknown][] =>
  Object.entries(object).filter(([key, value]) => /^PERMISSIONS_/i.test(key) && value !== null);

export async function takeSnapshot(
  admin: FunctionApi,
  user: FunctionApi | undefined,
  signal: AbortSignal,
): Promise<Snapshot> {
  const [{ properties }, stored, own] = await Promise.all([
    admin.schema(signal),
    admin.stored("valves", signal),
    user?.stored("valves/user", signal),
  ]);
  const fields = permissionEntries(isObject(properties) ? properties : {});
  const defaults = fields.flatMap(([key, field]) =>
    isObject(field) && "default" in field ? [[key, field.default]] : [],
  );
  return {
    valves: Object.fromEntries([...defaults, ...permissionEntries(stored)]),
    // The defaults of `UserValves` are left out: what a user leaves unset takes the admin's value.
    userValves: own && Object.fromEntries(permissionEntries(own)),
    declared: fields.map(([key]) => key),
  };
}
