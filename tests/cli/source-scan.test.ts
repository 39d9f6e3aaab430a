import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { writeTree } from "../../harness/disk.ts";
import { scanRust } from "../../harness/sources/rust.ts";
import { scanCore } from "../../harness/sources/scan.ts";
import { scanTypeScript } from "../../harness/sources/typescript.ts";

const texts = (reaches) => reaches.map(({ text }) => text);

describe("Rust", () => {
  test.each([
    ['fn f() { std::env::var("A"); }', "std::env::var"],
    ["fn f() { ::std::process::exit(1) }", "std::process::exit"],
    ["use std::env as host; fn f() { host::args(); }", "host::args"],
    ["use std::{io::{self, Write}, fs}; fn f() { io::stdout(); }", "io::stdout"],
    ["use std::{\n  fs::{File as F},\n}; fn f() { F::open(p); }", "F::open"],
    ["use std::fs::read_to_string; fn f() { read_to_string(p); }", "read_to_string"],
    ["use std::io::*; fn f() { stdin(); }", "stdin"],
    ["use std::time::{Duration, SystemTime}; fn f() { SystemTime::now(); }", "SystemTime::now"],
    ['fn f() { println!("x"); }', "println!"],
    ["fn f(p: &Path) { p.canonicalize(); }", ".canonicalize()"],
    ["fn f() { Path::new(p).exists(); }", "Path::new(p).exists()"],
    ["fn f<'a>(s: &'a str) { let q = '\"'; std::fs::write(s, q); }", "std::fs::write"],
    ['fn f() { let u = "http://x"; std::fs::read(u); }', "std::fs::read"],
    ["#[cfg(test)]\nmod tests { fn t() {} }\nfn f() { std::fs::read(p); }", "std::fs::read"],
    ["#[cfg(test)]\nuse a::{b, c};\nfn f() { std::fs::read(p); }", "std::fs::read"],
    ["struct S { #[cfg(test)] probe: u8 }\nfn f() { std::fs::read(p); }", "std::fs::read"],
    ["#[cfg(not(test))]\nfn f() { std::fs::read(p); }", "std::fs::read"],
    ["#[cfg(any(unix, test))]\nfn f() { std::fs::read(p); }", "std::fs::read"],
  ])("finds %j", (source, found) => expect(texts(scanRust(source))).toEqual([found]));

  test.each([
    "// std::env::var\n/// println!()\n/* a /* nested */ std::fs::read(p) */",
    'const A: &str = "std::env::var(\\"x\\")"; const B: &str = r#"a " std::fs::read(p)"#;',
    '#[cfg(test)]\nmod tests { use std::fs; fn t() { let s = "}"; fs::read(p); } fn u() { println!(); } }',
    "#[cfg(all(unix, test))]\npub(crate) mod tests { fn t() { std::fs::read(p); } }",
    "#[test]\n#[ignore]\nfn t<A, B>(a: [u8; 2]) { std::fs::read(p); }",
    "#![cfg(test)]\nfn t() { std::fs::read(p); }",
    "use crate::env; fn f() { env::lookup(k); self.stdout(); }",
    "use std::io::*; impl B { fn stdout(self) {} }",
    "use std::time::SystemTime; fn f(t: SystemTime) -> &str { std::env::consts::OS }",
    "use std::io::{Error, ErrorKind}; fn f(w: &mut W) { writeln!(w); clock.now(); }",
  ])("passes %j", (source) => expect(scanRust(source)).toEqual([]));

  test("counts lines through comments and strings", () => {
    expect(scanRust('/* a\nb */ let s = "c\nd";\nstd::process::exit(0);')).toEqual([
      { line: 4, text: "std::process::exit" },
    ]);
  });
});

describe("TypeScript", () => {
  test.each([
    ['import { readFileSync } from "node:fs";', 'from "node:fs"'],
    ["import { type Stats, statSync } from 'fs';", "from 'fs'"],
    ['export type A = 1\nimport fs from "fs"', 'from "fs"'],
    ['const fs = await import("fs/promises");', 'import("fs/promises"'],
    ['const { env } = require("process");', 'require("process"'],
    ["const key = process.env[name];", "process.env"],
    ["globalThis.process.exit(1);", "process.exit"],
    ["const { env } = process;", "= process"],
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is source to scan
    ["const text = `at ${Date.now()}`;", "Date.now"],
    ['const quote = /"/; console.log(quote);', "console.log"],
    ["const today = new Date();", "new Date"],
  ])("finds %j", (source, found) => expect(texts(scanTypeScript(source))).toEqual([found]));

  test.each([
    "// process.env\n/** console.log(1) */",
    "const advice = \"never import from 'fs' or use process.exit\"; const more = `Date.now()`;",
    'import type { Stats } from "node:fs";\nimport { type Dirent } from "node:fs";',
    'import { join } from "./fs.ts"; const kinds = ["fs", "process"];',
    'this.process.exit(); host.console.log(); new Date(0); new Date("2020"); const p = process.platform;',
  ])("passes %j", (source) => expect(scanTypeScript(source)).toEqual([]));
});

describe("a target's core", () => {
  const reads = "fn f() {\n  std::fs::read(p);\n}\n";

  function scan(tree, core) {
    const folder = mkdtempSync(join(tmpdir(), "capconf-scan-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeTree(folder, tree);
    return scanCore({ definition: { core }, folder });
  }

  test("leaves out allowed files and test modules in files of their own", async () => {
    const tree = {
      "src/lib.rs": "#[cfg(test)]\nmod tests;",
      "src/tests/deep.rs": reads,
      "src/main.rs": reads,
      "src/eval.rs": reads,
    };
    const verdict = await scan(tree, { sources: ["src/**/*.rs"], allow: ["src/main.rs"] });
    expect(verdict.status).toBe("fail");
    expect(verdict.evidence.notes.places).toBe("src/eval.rs:2: std::fs::read");
  });

  test("reads UTF-16 with CRLF", async () => {
    const hex = Buffer.from(`\ufeff${reads.replaceAll("\n", "\r\n")}`, "utf16le").toString("hex");
    expect((await scan({ "a.rs": { hex } }, { sources: ["*.rs"] })).evidence.notes.places).toBe(
      "a.rs:2: std::fs::read",
    );
  });

  test.each([
    ["pass", { sources: ["*.rs"] }],
    ["blocked", { sources: ["*.rs", "moved/*.rs"] }],
    ["blocked", { sources: ["*.rs"], allow: ["**"] }],
    ["skipped", { sources: ["*.go"] }],
    ["skipped", undefined],
  ])("is %s with %j", async (status, core) => {
    expect((await scan({ "a.rs": "fn f() {}", "a.go": "" }, core)).status).toBe(status);
  });
});
