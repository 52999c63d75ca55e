import { testFunction } from "./scenarios.js";

testFunction("0.8.12");
