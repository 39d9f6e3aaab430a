import type { Case } from "../case.ts";
import cancellation from "./cancellation.ts";
import catching from "./catching.ts";
import deadline from "./deadline.ts";
import isolation from "./isolation.ts";
import pending from "./pending.ts";
import schedules from "./schedules.ts";
import slices from "./slices.ts";
import starting from "./starting.ts";

const suite: Case[] = [deadline, cancellation, catching, slices, pending, starting, schedules, isolation].flat();

export default suite;
