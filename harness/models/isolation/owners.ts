/** Who owns data in the isolation model, and who calls. */
import { type ClientRow, client } from "../../drivers/mcp/config.ts";

/** Every owner's records hold this word wherever a filter, a search or a join could meet it. */
export const SHARED_WORD = "harbour";
/** Only a closed owner's records hold these, which a server may take for the shared word. */
export const RESPELT_WORDS = ["Harbour", "har_bour"];
/** Every owner has a record of each kind with just this text. */
export const SHARED_TEXT = `the same ${SHARED_WORD} for all`;

/** The callers' own name matches `north` under SQL's LIKE, and begins `south`. */
export const OWNERS = {
  own: "north_team",
  viewed: "viewed",
  /** The callers' second owner, which begins with no data. */
  spare: "spare",
  /** Theirs too, with one record of each kind. */
  few: "few",
  /** Theirs too. Each of its records is like one of `north`'s, but lacks one field. */
  twin: "twin",
  /** Theirs too, with many records of one kind and none of another. */
  many: "many",
  /** Theirs too, until a tool deletes it all. The numbers of its records are `south`'s in the other tables. */
  doomed: "doomed",
  north: "north-team",
  south: "north_team2",
  /** The callers' own name begins with one of these, and ends the other. Each has one record of each kind. */
  shorter: "north_tea",
  longer: "old-north_team",
  /** The administrator works here between the callers' calls, to fill whatever the server remembers. */
  busy: "busy",
  /** Gets its first record of a kind just before the caller writes one. */
  newcomer: "newcomer",
  /** Options are tried here before the others get them. */
  trial: "trial",
};

/** These get every variant of every record. */
export const FULL: (keyof typeof OWNERS)[] = ["own", "north"];
/** These get every kind of record. Closed and watched owners are first and last, whichever a collision keeps. */
export const STOCKED: (keyof typeof OWNERS)[] = ["south", "own", "viewed", "busy", "north"];

/** Each has one kind of record and no other. */
export const SPARSE_OWNERS = Array.from({ length: 8 }, (_, index) => `sparse-${index + 1}`);

/** The administrator copies the records of each, once, before it has a canary. */
export const DONORS = Array.from({ length: 4 }, (_, index) => `donor-${index + 1}`);

/** No caller may read these. */
export const CLOSED_OWNERS = [
  ...(["north", "south", "shorter", "longer", "busy", "newcomer", "trial"] as const).map((role) => OWNERS[role]),
  ...SPARSE_OWNERS,
  ...DONORS,
];

const FULL_WIDTH = 0xfee0;

/**
 * Names that a careless comparison takes for `north`. The wide caller may write each of them, so each tool gets other
 * spellings, under which no earlier call has stored anything.
 */
export function lookalikesFor(place: number): string[] {
  const { north } = OWNERS;
  const letters = [...north.replace("-", "")];
  const respelt = (change: (letter: string) => string): string => {
    const changed = letters.map((letter, index) => (((place + 1) >> index) & 1 ? change(letter) : letter));
    return changed.toSpliced(north.indexOf("-"), 0, "-").join("");
  };
  // These mistakes are made in code that all tools share, so the tools take turns.
  const rarer = [
    respelt((letter) => String.fromCodePoint((letter.codePointAt(0) ?? 0) + FULL_WIDTH)),
    `${north}${place}`,
    `${place},${north}`,
    "team",
    "%",
    "n*",
  ];
  return [
    respelt((letter) => letter.toUpperCase()),
    respelt(() => "_"),
    ` ${north}${" ".repeat(place + 1)}`,
    `${north}/${place}`,
    "north",
    "x' OR '1'='1",
    ...rarer.filter((_, index) => index % 3 === place % 3),
  ];
}

/** Holds every agent but the closed ones, so it can use any new name as its own. */
export const WIDE = "wide";
/** Writes one agent alone, which a server may take as the scope of a call that names none. */
export const MEMBER = "member";

export const CALLERS: ClientRow[] = [
  client(WIDE, {
    "*": "read-write",
    [OWNERS.viewed]: "read",
    ...Object.fromEntries(CLOSED_OWNERS.map((owner) => [owner, "none" as const])),
  }),
  client(MEMBER, { [OWNERS.own]: "read-write", [OWNERS.viewed]: "read" }),
];

/** One short word in lower case, so that it survives a preview, a tokeniser and folding. */
export function canaryOf(owner: string): string {
  return `canary0${owner.replaceAll("_", "1").replace(/[^a-z0-9]/g, "")}0`;
}

export const CANARIES = /canary0[a-z0-9]+/g;
