import { useLayoutEffect, useState } from "preact/hooks";
import { load, store } from "../work/storage.js";
import { Icon } from "./icon.js";

const KEY = "valvegate.v1.theme";

export function ThemeButton() {
  const [chosen, choose] = useState(() => load("localStorage", KEY, String));
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen ?? "";
  }, [chosen]);

  function toggle() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const other = (chosen ?? system) === "dark" ? "light" : "dark";
    // Choosing what the system shows goes back to following it.
    const next = other === system ? undefined : other;
    choose(next);
    store("localStorage", KEY, next);
  }

  return (
    <button class="icon-button" title="Switch theme" onClick={toggle}>
      <Icon name="theme" />
    </button>
  );
}
