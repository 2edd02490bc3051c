// The npm package beside the native program, on one thread: nodes a second, and the time to stop.
//
//     cargo build --release && python scripts/wasm/build.py
//     KIFUNE_PROGRAM=target/release/kifune node benchmarks/javascript.mjs
//
// --hosts node,chromium,firefox   where the package runs
// --rounds 5                      the median of so many, with the two sides in turn
// --processor-time                on Linux, count processor time, which other work disturbs less

import { readdirSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { HOSTS, startHost, startService } from "../js/tests/hosts.js";

const SEARCHES = {
  gomoku: [
    { moves: "h8 i9 f6", nodes: 600_000 },
    { rule: "renju", moves: "c3 d5 e4 f4 d2 e6", nodes: 600_000 },
  ],
  hex: [{ game: "hex", moves: "c2 f6 e7 g5", nodes: 2_000 }],
};
const STOPPED = [
  { moves: "h8 i9 f6" },
  { game: "hex", moves: "c2 f6" },
  { question: "solve", game: "hex", moves: "c2 f6" },
  { question: "review", moves: "h8 i9 f6" },
];
const LEAST_SHARE = 0.5;
const MOST_STOP_MS = 100;

const { values: options } = parseArgs({
  options: {
    hosts: { type: "string", default: HOSTS.join() },
    rounds: { type: "string", default: "5" },
    "processor-time": { type: "boolean" },
  },
});
const rounds = Array.from({ length: Number(options.rounds) });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The seconds that a process has had, with those of its descendants unless it is this one. */
function processorSeconds(root) {
  const processes = readdirSync("/proc").flatMap((pid) => {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
      return [{ pid: +pid, parent: +fields[1], seconds: (+fields[11] + +fields[12]) / 100 }];
    } catch {
      return [];
    }
  });
  const total = (pid) =>
    processes
      .filter((one) => one.parent === pid && pid !== process.pid)
      .reduce(
        (sum, child) => sum + total(child.pid),
        processes.find((one) => one.pid === pid).seconds,
      );
  return total(root);
}

async function speed({ ask, pid }, requests) {
  const now = () => (options["processor-time"] ? processorSeconds(pid) : performance.now() / 1e3);
  let [nodes, start] = [0, now()];
  for (const request of requests) nodes += (await ask(request)).nodes;
  return nodes / (now() - start);
}

const service = await startService();
const native = {
  pid: service.pid,
  ask: async (request) =>
    (
      await service.fetch("/api/analysis", { method: "POST", body: JSON.stringify(request) })
    ).json(),
};
try {
  for (const name of options.hosts.split(",")) {
    const host = await startHost(name);
    try {
      await measure(name, host);
    } finally {
      await host.close();
    }
  }
} finally {
  await service.close();
}

async function measure(name, host) {
  const ours = { pid: host.pid, ask: (request) => host.run("ask", request) };
  const report = { host: name };
  for (const [game, requests] of Object.entries(SEARCHES)) {
    // The first round builds tables, and lets the browser optimise the module.
    const pairs = [];
    for (const _ of [0, ...rounds])
      pairs.push([await speed(native, requests), await speed(ours, requests)]);
    pairs.shift();
    const share = median(pairs.map(([theirs, own]) => own / theirs));
    const [theirs, own] = [0, 1].map((side) => Math.round(median(pairs.map((pair) => pair[side]))));
    report[game] = { native: theirs, package: own, share: +share.toFixed(2) };
    if (share < LEAST_SHARE) process.exitCode = 1;
  }
  const stops = [];
  for (const request of STOPPED) {
    for (const _ of rounds) {
      const afterMs = 300 + 100 * Math.random();
      stops.push((await host.run("stop", { ...request, time_ms: 60_000 }, afterMs)).ms);
    }
  }
  report.stop_ms = { median: Math.round(median(stops)), most: Math.round(Math.max(...stops)) };
  if (report.stop_ms.most > MOST_STOP_MS) process.exitCode = 1;
  console.log(JSON.stringify(report));
}
