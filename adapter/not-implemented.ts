/** The adapter lacks what a case needs. Its message names that: "the step `link`", "OS-backed mounts". */
export class NotImplemented extends Error {
  override name = "NotImplemented";

  /** By name, because an adapter may import another copy of the kit than the one that runs it. */
  static override [Symbol.hasInstance](value: unknown): value is NotImplemented {
    return value instanceof Error && value.name === "NotImplemented";
  }
}
