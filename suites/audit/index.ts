import type { Case } from "../case.ts";
import accounts from "./accounts.ts";
import backpressure from "./backpressure.ts";
import failClosed from "./fail-closed.ts";
import hostCalls from "./host-calls.ts";
import outcomes from "./outcomes.ts";
import secrets from "./secrets.ts";

export default [outcomes, hostCalls, accounts, failClosed, backpressure, secrets].flat() satisfies Case[];
