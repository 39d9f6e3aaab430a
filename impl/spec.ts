/** Which revision of the specifications the engine follows: 2026-08-31, or 2026-11-21 inside `followingLater`. */
let later = false;

export function followsLater(): boolean {
  return later;
}

/** The engine does all its work inside the host's calls, so one process can hold an engine of each revision. */
export function followingLater<Result>(call: () => Result): Result {
  const before = later;
  later = true;
  try {
    return call();
  } finally {
    later = before;
  }
}
