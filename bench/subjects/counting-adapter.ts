/** The installed reference, writing a byte for each VM that it builds: one for each generated program. */
import { appendFileSync } from "node:fs";
import type { Step } from "../../adapter/index.ts";

const { default: reference } = await import(new URL("dist/impl/adapter/index.js", import.meta.url).href);

const buildEngine: Step<"buildEngine"> = (params, host) => {
  if (params.backend === "vm") appendFileSync(new URL("programs", import.meta.url), ".");
  return reference.buildEngine(params, host);
};

export default { ...reference, buildEngine };
