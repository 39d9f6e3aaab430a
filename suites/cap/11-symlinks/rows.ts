/** Which rows are put to what. */
import type { SymlinkPolicy } from "../../../adapter/names.ts";
import type { Row } from "../../../harness/models/containment/trial.ts";
import { linkRows, oracleRow, plainRows } from "./link-rows.ts";
import { aliasRow, movedRootRow, requestRows, rootRows } from "./ordinary.ts";

export { FAKE_ROWS } from "../../tm/03-link-escape/fake.ts";

/** For any DirectoryHandle. */
export function contractRows(policy: SymlinkPolicy): Row[] {
  return [
    ...plainRows(policy),
    ...linkRows(policy, ["in", "out", "beside", "loop"]),
    oracleRow(policy),
    ...requestRows(policy),
    ...rootRows(policy),
    aliasRow(policy),
  ];
}

/** For one on a real disk, where roots can nest. */
export function diskRows(policy: SymlinkPolicy): Row[] {
  return [...contractRows(policy), movedRootRow(policy)];
}

/** The legacy profile's policy is open, so it gets only the links that no policy may follow. */
export function legacyRows(): Row[] {
  return [...plainRows("any"), ...linkRows("any", ["out", "beside"]), oracleRow("any")];
}
