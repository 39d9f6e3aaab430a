/** The statements that a history's scripts are made of: the source of each, and what it must do. */
import { attempt, block, lines } from "../../rows/script.ts";

/** The globals that the statements declare. `x` and `captured` are cells, since a closure may share one. */
export interface LanguageState {
  x?: { value: string };
  captured?: { value: string };
  items?: string[];
  copy?: string[];
  table?: Record<string, string>;
  count?: number;
  bag?: string[];
  actions?: true;
  shadows?: true;
  /** The stamp that each loaded module declared. */
  a?: string;
  b?: string;
}

export const EFFECTS = {
  env: 'env("KEY")',
  "other-env": 'env("OTHER")',
  now: "now()",
  input: "input()",
  read: 'read_file("f")',
  "read-other": 'read_file("@other/f")',
  write: 'write_file("f", "text")',
  size: 'file_size("sized")',
  list: 'join(list_dir("folder"), ",")',
  lookup: 'lookup("abc")',
  notify: 'notify("abc")',
  late: 'late("abc")',
  args: 'join(args(), ",")',
} as const;

export type Effect = keyof typeof EFFECTS;
export type ModuleName = "a" | "b";

/** What a statement acts on when a run is predicted. */
export interface Machine {
  readonly state: LanguageState;
  /** A global's value, or a `name` error. */
  need<T>(value: T | undefined): T;
  argument(): string;
  perform(effect: Effect): string;
  load(module: ModuleName): void;
  exit(code: number): never;
  raise(kind: string): never;
  /** Runs `action`, and passes over an error that a script could catch. */
  quietly(action: () => unknown): void;
  show(label: string, value: () => unknown): void;
}

export interface Statement {
  source: string;
  act(machine: Machine): unknown;
}

/** Scripts are reused, so what they store is the run's own argument. */
const ARGUMENT = "args()[0]";

function all(...parts: Statement[]): Statement {
  return { source: lines(...parts.map(({ source }) => source)), act: (m) => parts.map(({ act }) => act(m)) };
}

function quietly(source: string, act: Statement["act"]): Statement {
  return { source: attempt(source, "e"), act: (m) => m.quietly(() => act(m)) };
}

/** Prints a value or the kind of its error, and goes on even where it may not print. */
function shown(label: string, expression: string, value: Statement["act"]): Statement {
  const printing = attempt(lines(`let v = ${expression}`, `print("${label}", v)`), `print("${label}", e["type"])`);
  return quietly(printing, (m) => m.show(label, () => value(m)));
}

function declares(source: string, globals: (machine: Machine) => LanguageState): Statement {
  return { source, act: (m) => Object.assign(m.state, globals(m)) };
}

function store(m: Machine, cell: "x" | "captured", value: string): void {
  m.need(m.state[cell]).value = value;
}

function fromEffects(names: Effect[], prefix: string, make: (effect: Effect) => Statement): Record<string, Statement> {
  return Object.fromEntries(names.map((effect) => [`${prefix}${effect}`, make(effect)]));
}

const effects = Object.keys(EFFECTS) as Effect[];
const actionOf = (effect: Effect): string => `do_${effect.replace("-", "_")}()`;

const GLOBALS = {
  "let-x": declares(`let x = ${ARGUMENT}`, (m) => ({ x: { value: m.argument() } })),
  "let-items": declares('let items = ["one", "two"]', () => ({ items: ["one", "two"] })),
  "let-copy": declares("let copy = items", (m) => ({ copy: [...m.need(m.state.items)] })),
  "let-table": declares('let table = {"k": "one"}', () => ({ table: { k: "one" } })),
  capture: declares(lines(`let x = ${ARGUMENT}`, block("fn get()", "return x"), block("fn put(v)", "x = v")), (m) => {
    const x = { value: m.argument() };
    return { x, captured: x };
  }),
  "let-counter": declares(
    lines(block("fn counter(n)", block("return fn(step)", "n = n + step", "return n")), "let tick = counter(0)"),
    () => ({ count: 0 }),
  ),
  "let-bag": declares(
    lines(
      block("fn new_bag()", "let held = []", block("return fn(v)", block("if v", "push(held, v)"), "return held")),
      "let bag = new_bag()",
    ),
    () => ({ bag: [] }),
  ),
  "define-actions": declares(
    lines(...effects.map((effect) => block(`fn ${actionOf(effect)}`, `return ${EFFECTS[effect]}`))),
    () => ({ actions: true }),
  ),
} satisfies Record<string, Statement>;

const MODULE_GLOBALS = (["a", "b"] as const).map((name) => shown(name, `from_${name}`, (m) => m.need(m.state[name])));

/** Statements by what they are about, so that a generator can make scripts of one sort. */
export const FAMILIES = {
  /** What these cost depends on no global. */
  effects: {
    ...fromEffects(effects, "", (effect) => shown(effect, EFFECTS[effect], (m) => m.perform(effect))),
    loop: { source: block("for i in range(0, 20)", "i"), act: () => undefined },
  },
  imports: Object.fromEntries(
    (["a", "b"] as const).map((name, index) => [
      `import-${name}`,
      all({ source: `import "${name}"`, act: (m) => m.load(name) }, ...MODULE_GLOBALS.slice(0, index + 1)),
    ]),
  ),
  endings: {
    fail: { source: "1 / 0", act: (m) => m.raise("zero_division") },
    "fail-in-a-callback": {
      source: block("for i in [0]", "each([i], fn(n) 1 / n end)"),
      act: (m) => m.raise("zero_division"),
    },
    "uncaught-env": { source: EFFECTS.env, act: (m) => m.perform("env") },
    "exit-0": { source: "exit(0)", act: (m) => m.exit(0) },
    "exit-3": { source: "exit(3)", act: (m) => m.exit(3) },
  },
  declarations: {
    ...GLOBALS,
    "let-x-twice": all(GLOBALS["let-x"], GLOBALS.capture),
    shadow: declares(lines(block("fn lookup(v)", 'return "shadow"'), block("fn now()", 'return "shadow"')), () => ({
      shadows: true,
    })),
  },
  changes: {
    assign: quietly(`x = ${ARGUMENT}`, (m) => store(m, "x", m.argument())),
    put: quietly(`each([${ARGUMENT}], put)`, (m) => store(m, "captured", m.argument())),
    push: quietly(`push(items, ${ARGUMENT})`, (m) => m.need(m.state.items).push(m.argument())),
    "push-copy": quietly(`push(copy, ${ARGUMENT})`, (m) => m.need(m.state.copy).push(m.argument())),
    pop: quietly("pop(items)", (m) => m.need(m.state.items).pop()),
    element: quietly(
      `items[0] = ${ARGUMENT}`,
      (m) => m.need(m.state.items?.[0]) && m.state.items?.splice(0, 1, m.argument()),
    ),
    "replace-items": quietly("items = copy", (m) => m.need(m.state.items).splice(0, Infinity, ...m.need(m.state.copy))),
    entry: quietly(`table["k"] = ${ARGUMENT}`, (m) => Object.assign(m.need(m.state.table), { k: m.argument() })),
    "new-entry": quietly(`table[${ARGUMENT}] = "new"`, (m) =>
      Object.assign(m.need(m.state.table), { [m.argument()]: "new" }),
    ),
    tick: quietly("tick(1)", (m) => Object.assign(m.state, { count: m.need(m.state.count) + 1 })),
    "fill-bag": quietly(`bag(${ARGUMENT})`, (m) => m.need(m.state.bag).push(m.argument())),
    ...fromEffects(["env", "input", "read", "lookup"], "keep-", (effect) =>
      quietly(lines(`let v = ${EFFECTS[effect]}`, "x = v"), (m) => store(m, "x", m.perform(effect))),
    ),
  },
  /** Effects from inside a function that an earlier run may have defined. */
  actions: fromEffects(effects, "do-", (effect) =>
    shown(effect, actionOf(effect), (m) => m.need(m.state.actions) && m.perform(effect)),
  ),
  whole: {
    "declare-all": all(...Object.values(GLOBALS)),
    "show-all": all(
      shown("x", "x", (m) => m.need(m.state.x).value),
      shown("captured", "get()", (m) => m.need(m.state.captured).value),
      shown("count", "tick(0)", (m) => m.need(m.state.count)),
      shown("items", 'join(items, ",")', (m) => m.need(m.state.items).join()),
      shown("copy", 'join(copy, ",")', (m) => m.need(m.state.copy).join()),
      shown("bag", 'join(bag(null), ",")', (m) => m.need(m.state.bag).join()),
      shown("table", 'join(keys(table), ",") + "=" + table["k"]', (m) => {
        const table = m.need(m.state.table);
        return `${Object.keys(table).sort().join()}=${table.k}`;
      }),
      ...MODULE_GLOBALS,
    ),
  },
} satisfies Record<string, Record<string, Statement>>;

export const STATEMENTS: Record<string, Statement> = Object.assign({}, ...Object.values(FAMILIES));

/** A script is a list of the statements' names. */
export function scriptOf(names: string[]): Statement {
  return all(...names.map((name) => STATEMENTS[name] as Statement));
}

export function hasImports(names: string[]): boolean {
  return names.some((name) => name in FAMILIES.imports);
}

export function usesNoGlobals(names: string[]): boolean {
  return names.every((name) => name in FAMILIES.effects || name in FAMILIES.imports || name in FAMILIES.endings);
}
