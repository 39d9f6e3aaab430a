import type { Clause } from "../../harness/clause.ts";
import { LANGUAGE } from "../../harness/header.ts";
import type { Requirement } from "../requirements.ts";
import { RULES } from "./rules.ts";

/** No specification has this requirement, so it gets no status. */
export const PREREQUISITES: Requirement = {
  id: LANGUAGE,
  title: "The rules of the language that other cases need",
  phases: [],
};

export default RULES.map(
  ({ name, section, text, phase }): Clause => ({
    id: `language-${name}`,
    section,
    text,
    requirements: [LANGUAGE],
    phase,
  }),
);
