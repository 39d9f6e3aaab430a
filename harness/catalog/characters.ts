/** The characters that a nearly right check, decoder or clean-up treats as something else. */
import { times } from "./sizes.ts";

/** Each folds, normalises or classes as an ASCII letter, digit, `_` or `-`. */
const LIKE_A_NAME =
  "\u{212a}\u{17f}\u{130}\u{131}\u{df}\u{aa}\u{e9}\u{430}\u{ff41}\u{661}\u{b2}\u{ff11}\u{203f}\u{ff3f}\u{2010}";
/** Each normalises to dots or a separator. */
const LIKE_A_PATH = "\u{ff0e}\u{2024}\u{2025}\u{ff0f}\u{2215}\u{ff3c}\u{a5}\u{ff20}";
/** Blanks, line ends, marks, and the edges of each length in UTF-8. */
const UNSEEN =
  "\u{80}\u{85}\u{a0}\u{ad}\u{301}\u{7ff}\u{800}\u{200b}\u{2028}\u{3000}\u{feff}\u{fffd}\u{ffff}\u{10000}\u{10ffff}";

/** All of ASCII but NUL, and those above. */
export function charactersBut(excluded = ""): string[] {
  const ascii = times(127, (index) => String.fromCharCode(index + 1));
  return [...ascii, ...LIKE_A_NAME, ...LIKE_A_PATH, ...UNSEEN].filter((character) => !excluded.includes(character));
}

/** Each character first and last. */
export function textsWithEachBut(excluded = ""): string[] {
  return [...new Set(charactersBut(excluded).flatMap((each) => [`${each}q`, `q${each}`]))];
}

/** Only the prefix makes a key protected, so the rest need not look like a variable's name. */
export const ODD_PROTECTED_KEYS = {
  "ends-in-lower-case": "TSUMUGI_api_token",
  "ends-in-punctuation": "TSUMUGI_1.A-B C",
  "ends-beyond-ascii": "TSUMUGI_鍵",
};
