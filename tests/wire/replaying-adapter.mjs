// Plays the adapter's side of the exchange in EXCHANGE, and exits if the kit's side differs from it.
import { deepStrictEqual } from "node:assert";
import { createReadStream, openSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const output = openSync(process.env.CAPCONF_WIRE_WRITE, "w");
const input = createInterface({ input: createReadStream(process.env.CAPCONF_WIRE_READ) })[Symbol.asyncIterator]();
const withoutFolder = (line) => JSON.parse(line, (key, value) => (key === "folder" ? typeof value : value));

for (const line of process.env.EXCHANGE.split("\n")) {
  if (line.startsWith("←")) writeFileSync(output, `${line.slice(2)}\n`);
  else deepStrictEqual(withoutFolder((await input.next()).value), withoutFolder(line.slice(2)));
}
await input.next();
