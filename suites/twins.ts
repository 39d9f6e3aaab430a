/** Cases that several requirements name as their twin. */

/** The case in which an operation is granted and works: the twin of each refusal of it. */
export function grantedCase({ name }: { name: string }): string {
  return `CAP-AT-02/${name.replace(/-to$/, "")}/granted`;
}

/** An audited run that makes no host call. */
export const QUIET = "CAP-AT-30/quiet";
