import { readFileSync, writeFileSync } from "node:fs";
import { schemas } from "./definitions.ts";
import { withMessages } from "./messages.ts";

const generated = schemas();
for (const [name, schema] of Object.entries(generated)) {
  writeFileSync(new URL(name, import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
}
const page = new URL("../docs/protocol.md", import.meta.url);
writeFileSync(page, withMessages(readFileSync(page, "utf8"), generated["protocol.json"]));
