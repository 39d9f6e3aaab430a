import { expect, onTestFinished, test, vi } from "vitest";
import { Demand } from "../../runner/pool/demand.ts";
import { Queue } from "../../runner/pool/queue.ts";

const run = (id, more = {}) => ({
  planned: { id, surface: "embedding", phase: 2, clauses: ["c"], ...more },
  backend: "tree",
});
const many = (length) => Array.from({ length }, (_, index) => run(`${index}`));
const ids = (runs) => runs.map(({ planned }) => planned.id);

test("a group stays whole, also when it is put back, and one name on two surfaces is two groups", () => {
  const runs = [run("a", { group: "g" }), run("c", { group: "g", surface: "acl" }), run("b", { group: "g" })];
  const queue = new Queue(runs, 8, "earliestFirst");
  const first = queue.take();
  expect(ids(first)).toEqual(["a", "b"]);
  queue.putBack(first);
  expect([ids(queue.take()), ids(queue.take()), queue.empty, queue.cost]).toEqual([["a", "b"], ["c"], true, 0]);
});

test("a batch leaves work for the others, and is smaller towards the end", () => {
  const sizes = [8000, 800, 80].map((left) => new Queue(many(left), 2, "longestFirst").take().length);
  expect(sizes).toEqual([200, 100, 10]);
});

test("a few cases are not all given to the first taker", () => {
  expect(new Queue(many(8), 2, "longestFirst").take()).toHaveLength(1);
});

test("a case that ends its worker comes before the long ones", () => {
  const queue = new Queue([run("race", { sampled: true }), run("abort", { isolated: true })], 2, "longestFirst");
  expect(ids(queue.take())).toEqual(["abort"]);
});

test("to find a failure soon, cheap cases come first, and a large family does not hold up the dearer ones", () => {
  const matrix = Array.from({ length: 100 }, (_, index) => run(`R/matrix/${index}`));
  const runs = [
    run("R/race", { sampled: true }),
    run("R/command", { surface: "cli" }),
    ...matrix,
    run("R/late", { phase: 6 }),
  ];
  const queue = new Queue(runs, 1, "widestFirst");
  const order = [];
  while (!queue.empty) order.push(...ids(queue.take()));
  expect(order.slice(0, 3)).toEqual(["R/matrix/0", "R/late", "R/matrix/1"]);
  expect(order.indexOf("R/command")).toBeLessThan(order.indexOf("R/matrix/50"));
  expect(order.at(-1)).toBe("R/race");
});

test("each lane keeps to one surface, and helps with another once its own is done", () => {
  const commands = Array.from({ length: 40 }, (_, index) => run(`c${index}`, { surface: "cli" }));
  const queue = new Queue([...many(700), ...commands], 2, "longestFirst");
  const surfacesOf = (lane) => [...new Set(queue.take(lane).map(({ planned }) => planned.surface))];
  expect([0, 1, 0, 1].map(surfacesOf)).toEqual([["cli"], ["embedding"], ["cli"], ["embedding"]]);
  const rest = [];
  while (!queue.empty) rest.push(...surfacesOf(1));
  expect(rest.join(" ")).toMatch(/^(embedding )+cli( cli)*$/);
});

test.each([
  ["most", 900, false],
  ["little", 100, true],
])(
  "if %s of the work goes in the time of a worker's load, the demand for another is as it should be",
  async (_, taken, wanted) => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const queue = { cost: 1000 };
    const shown = vi.fn();
    void new Demand(queue, 200).needed.then(shown);
    queue.cost -= taken;
    await vi.advanceTimersByTimeAsync(200);
    expect(shown.mock.calls.length > 0).toBe(wanted);
  },
);
