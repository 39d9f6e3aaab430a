/** The toy over the wire. With TOY_STARTS naming a file, only its first start succeeds. */
import { existsSync, writeFileSync } from "node:fs";
import { serve } from "../../../adapter/wire/index.ts";
import adapter from "./adapter.ts";

const { TOY_STARTS } = process.env;
if (TOY_STARTS && existsSync(TOY_STARTS)) throw new Error("not a second time");
if (TOY_STARTS) writeFileSync(TOY_STARTS, "");
await serve(adapter);
