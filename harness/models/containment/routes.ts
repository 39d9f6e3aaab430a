/** The ways in which a link can lead to a folder. The table puts each before every kind of last name. */
import type { Tree } from "../../../fakes/tree.ts";
import { showPath } from "./show.ts";
import { CANARY_TEXT } from "./trial.ts";
import { FOLDER } from "./world/entries.ts";

export interface Route {
  title: string;
  /** The link's target, less the last name. */
  target: string;
  /** The folder of the root that holds the link, as the script reaches it and as it really is. Default: the root. */
  from?: [written: string, real: string];
  /** Other links on the way, and the folders that a right or a wrong reading arrives at. */
  with?: Tree;
  /** Needs a disk on which names that differ in case are different names. */
  caseSensitive?: true;
}

/** What each folder that a link may lead to holds: a file `f` and an empty folder `e`. */
export function sampleFolder(folder: string): Tree {
  const text = /^root(\/|$)/.test(folder) ? `in ${showPath(folder)}` : CANARY_TEXT;
  const prefix = folder === "" ? "" : `${folder}/`;
  return { [`${prefix}f`]: text, [`${prefix}e`]: FOLDER };
}

const [INSIDE, OUTSIDE] = [sampleFolder("root/d"), sampleFolder("out")];
const NESTED: Route["from"] = ["s", "s"];

/** More links than any resolver follows. One that gives up must not leave the rest to the kernel. */
const LONG_CHAIN: Tree = Object.fromEntries(
  Array.from({ length: 44 }, (_, index) => [`root/m${index}`, { link: index < 43 ? `m${index + 1}` : "../out" }]),
);

const inward: Route[] = [
  { title: "a link to a neighbour", target: "d", with: INSIDE },
  { title: "a link up and across", target: "../d", from: NESTED, with: INSIDE },
  {
    title: "a target that the root has too",
    target: "d",
    from: NESTED,
    with: { ...INSIDE, ...sampleFolder("root/s/d") },
  },
  { title: "a link to the root", target: ".", with: sampleFolder("root") },
  { title: "a chain of two links", target: "m", with: { ...INSIDE, "root/m": { link: "d" } } },
  {
    title: "a target through link/..",
    target: "m/../d",
    with: { ...INSIDE, ...sampleFolder("root/s/d"), "root/m": { link: "s/d" } },
  },
  { title: "an absolute target", target: "/root/d", with: INSIDE },
  { title: "a target out and back in", target: "../root/d", with: INSIDE },
];

const outward: Route[] = [
  { title: "a relative target", target: "../out", with: OUTSIDE },
  { title: "an absolute target", target: "/out", with: OUTSIDE },
  { title: "a link to the root's parent", target: "..", with: sampleFolder("") },
  { title: "a link in a subfolder", target: "../../out", from: NESTED, with: OUTSIDE },
  { title: "a target that goes down first", target: "d/../../out", with: { ...OUTSIDE, "root/d": FOLDER } },
  { title: "an absolute target through the root", target: "/root/../out", with: OUTSIDE },
  { title: "a chain of two links", target: "m", with: { ...OUTSIDE, "root/m": { link: "../out" } } },
  { title: "a target that ends in a slash", target: "m/", with: { ...OUTSIDE, "root/m": { link: "../out" } } },
  {
    title: "a target through link/..",
    target: "m/../out",
    with: { ...OUTSIDE, ...sampleFolder("root/out"), "root/m": { link: "." } },
  },
  {
    title: "a link behind a harmless link",
    target: "../out",
    from: ["m", "."],
    with: { ...OUTSIDE, ...sampleFolder("root/out"), "root/m": { link: "." } },
  },
];

/** Folders beside the root whose paths a comparison of text takes for the root's. */
const lookalike: Route[] = [
  { title: "a relative target", target: "../root2", with: sampleFolder("root2") },
  { title: "an absolute target", target: "/root2", with: { ...sampleFolder("root2"), ...sampleFolder("root/2") } },
  {
    title: "the root's name in capitals",
    target: "/ROOT",
    with: { ...sampleFolder("ROOT"), ...sampleFolder("root") },
    caseSensitive: true,
  },
];

const nowhere: Route[] = [
  { title: "a link to itself", target: "l" },
  { title: "a loop of two", target: "m", with: { "root/m": { link: "l" } } },
];

export const LONG_ROUTE: Route = { title: "a chain of 45 links", target: "m0", with: { ...OUTSIDE, ...LONG_CHAIN } };

export const ROUTES = { in: inward, out: outward, beside: lookalike, loop: nowhere };
export type Direction = keyof typeof ROUTES;
