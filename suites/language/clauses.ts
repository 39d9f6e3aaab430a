import type { Clause } from "../../harness/clause.ts";
import { LANGUAGE } from "../../harness/header.ts";
import { RULES } from "./rules.ts";

export default RULES.map(
  ({ name, section, text, phase }): Clause => ({ id: `language-${name}`, section, text, requirements: [LANGUAGE], phase }),
);
