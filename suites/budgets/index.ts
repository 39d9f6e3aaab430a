import type { Case } from "../case.ts";
import files from "./files.ts";
import fuel from "./fuel.ts";
import hostCalls from "./host-calls.ts";
import hostFunctions from "./host-functions.ts";
import input from "./input.ts";
import memory from "./memory.ts";
import output from "./output.ts";
import reservations from "./reservations.ts";
import sources from "./sources.ts";

const suite: Case[] = [input, output, files, sources, fuel, hostCalls, hostFunctions, memory, reservations].flat();

export default suite;
