/** Reads the reports back with parsers that had no part in writing them. */
import { SaxesParser } from "saxes";
import { type FinalResults, Parser, type Result } from "tap-parser";

export function parseTap(text: string) {
  const events = Parser.parse(text, { strict: true });
  const all = (name: string) => events.filter(([type]) => type === name).map(([, value]) => value);
  return { points: all("assert") as Result[], extra: all("extra"), final: all("complete")[0] as FinalResults };
}

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  text: string;
}

/** Every element in document order. Throws unless the document is well formed. */
export function parseXml(text: string): XmlElement[] {
  const elements: XmlElement[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ name, attributes, text: "" }));
  parser.on("text", (content) => {
    const last = elements.at(-1);
    if (last && content.trim()) last.text += content;
  });
  parser.write(text).close();
  return elements;
}

export function named(elements: XmlElement[], name: string): XmlElement[] {
  return elements.filter((each) => each.name === name);
}
