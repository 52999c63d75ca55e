import { render } from "preact";
import { App } from "./app.js";
import { insertLinesAtOnce } from "./ui/insert.js";
import { openWork } from "./work/open.js";

const opening = await openWork();
const root = document.getElementById("app")!;
root.addEventListener("beforeinput", insertLinesAtOnce);
root.replaceChildren();
render(<App opening={opening} />, root);
