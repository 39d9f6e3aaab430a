/** The reference over the wire protocol: `--adapter "npx tsx impl/wire"`. */
import { serve } from "../../adapter/wire/index.ts";
import adapter from "../adapter/index.ts";

void serve(adapter);
