import { expect, test } from "vitest";
import {
  FakeClock,
  FakeFunction,
  FakeHost,
  FakeInput,
  FakeOutput,
  FakeResolver,
  fixedClock,
  hostError,
  showCall,
  steppingClock,
  toValue,
} from "../../fakes/index.ts";

function hostWith(fakes) {
  const host = new FakeHost();
  for (const [name, fake] of Object.entries(fakes)) host.add(name, fake);
  return host;
}

const hex = (text) => Buffer.from(text).toString("hex");

test("a fixed clock stands still and a stepping one moves", () => {
  const host = hostWith({ fixed: new FakeClock(fixedClock(5)), stepping: new FakeClock(steppingClock(5, 10)) });
  const read = (target) => [1, 2].map(() => host.call("clock.now", { target }).value.unixSeconds);
  expect([read("fixed"), read("stepping")]).toEqual([
    ["5", "5"],
    ["5", "15"],
  ]);
});

test("input gives lines without terminators, then null", () => {
  const host = hostWith({ stdin: new FakeInput("a\r\n\nb") });
  const lines = [1, 2, 3, 4].map(() => host.call("stdin.readLine", { target: "stdin", maxBytes: null }).value.line);
  expect(lines).toEqual(["a", "", "b", null]);
});

test("input stops at the engine's limit, counted in bytes", () => {
  const read = (maxBytes) =>
    hostWith({ stdin: new FakeInput("éé") }).call("stdin.readLine", { target: "stdin", maxBytes });
  expect(read("4").value).toEqual({ line: "éé" });
  expect(read("3").stop.failure).toMatchObject({ resource: "InputBytes", limit: "3", requested: "4" });
});

test("output joins writes that split a character", () => {
  const stdout = new FakeOutput();
  const host = hostWith({ stdout });
  for (const bytes of ["c3", "a90a"]) host.call("stdout.write", { target: "stdout", bytes });
  expect(stdout.text).toBe("é\n");
});

test("a module comes in chunks no larger than either side allows", () => {
  const host = hostWith({ resolver: new FakeResolver({ m: { source: "abcde", chunkBytes: 3, id: "id" } }) });
  const resolve = (specifier) =>
    host.call("resolver.resolve", { target: "resolver", specifier, importer: null, languageRevision: "0.11" });
  const { id, source } = resolve("m").value;
  const chunks = ["1", "9", "9", "9"].map((maxBytes) => host.call("source.readChunk", { target: source, maxBytes }));
  expect([id, ...chunks.map(({ value }) => value.bytes)]).toEqual(["id", hex("a"), hex("bcd"), hex("e"), null]);
  expect(resolve("constructor").status).toBe("notFound");
});

test("an injection takes the nth call on its target, and the fake has no effect then", () => {
  const [first, second] = [new FakeOutput(), new FakeOutput()];
  const host = hostWith({ first, second });
  host.inject({ method: "stdout.write", target: "first", nth: 2, reply: hostError("full") });
  const write = (target, text) => host.call("stdout.write", { target, bytes: hex(text) }).status;
  expect([write("second", "a"), write("first", "b"), write("first", "c"), write("first", "d")]).toEqual([
    "ok",
    "ok",
    "hostError",
    "ok",
  ]);
  expect([first.text, second.text]).toEqual(["bd", "a"]);
});

test("one trace holds the calls on every fake, in order, with their orders", () => {
  const host = hostWith({ clock: new FakeClock(fixedClock(1)), echo: new FakeFunction("arguments") });
  host.inject({ method: "function.call", orders: [{ order: "panic", message: "boom" }] });
  host.call("function.call", { target: "echo", arguments: [toValue(1), toValue(1.5)] });
  host.call("clock.now", { target: "clock" });
  expect(host.trace.map(showCall)).toEqual([
    "function.call echo (1, 1.5) -> [1, 1.5], panic",
    'clock.now -> {"unixSeconds":"1","nanos":0}',
  ]);
});

test("a call on a fake that is not there is an error that names it", () => {
  expect(() => new FakeHost().call("clock.now", { target: "nobody" })).toThrow('"nobody" names no fake');
});

test("fakes of different sorts may share a name", () => {
  const host = hostWith({ clock: new FakeClock(fixedClock(7)) });
  host.add("clock", new FakeFunction(toValue("mine")));
  expect(host.call("clock.now", { target: "clock" }).value.unixSeconds).toBe("7");
  expect(host.call("function.call", { target: "clock", arguments: [] }).value.value).toBe("mine");
});
