import { importAndAnswer } from "./admin.js";
import { testFunction } from "./scenarios.js";

testFunction("0.12.4", importAndAnswer);
