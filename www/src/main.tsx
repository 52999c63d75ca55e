import { render } from "preact";
import { App } from "./app.js";
import { dropStrayClicks } from "./ui/clicks.js";
import { openWork } from "./work/open.js";

const opening = await openWork();
const root = document.getElementById("app")!;
dropStrayClicks(root);
root.replaceChildren();
render(<App opening={opening} />, root);
