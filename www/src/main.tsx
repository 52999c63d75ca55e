import { version } from "valvegate";

document.body.append(`valvegate ${version}`);
