// The places where the package runs, and the native service to compare them with.
//
// A browser is started on a page that asks this process what to do, so no driver or debugger is
// attached to it. Nothing is served with the headers that allow shared memory.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { fileURLToPath, pathToFileURL } from "node:url";
import { scenarios } from "./scenarios.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const SUFFIX = process.platform === "win32" ? ".exe" : "";
export const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };

export const PROGRAM = process.env.KIFUNE_PROGRAM ?? here(`../../target/debug/kifune${SUFFIX}`);
/** The folder in which `run.js` has installed the package. */
export const PROJECT = process.env.KIFUNE_PROJECT;
export const DIST = PROJECT ? join(PROJECT, "node_modules/kifune/dist") : here("../dist");

const BROWSERS = {
  chromium: {
    names: ["chromium", "chromium-browser", "google-chrome"],
    flags: (profile) => [
      ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
      ...["--disable-background-networking", "--disable-component-update"],
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      `--user-data-dir=${profile}`,
    ],
  },
  firefox: {
    names: ["firefox-esr", "firefox"],
    flags: (profile) => ["--headless", "--no-remote", "--profile", profile],
  },
};

export const HOSTS = ["node", ...Object.keys(BROWSERS)];

const PAGE = `<!doctype html><title>Kifune</title><script type="module" src="/tests/page.js"></script>`;

/** Gives `run(scenario, ...arguments)`, the id of the host's process, and `close()`. */
export async function startHost(name) {
  if (name !== "node") return startBrowser(name);
  const kifune = await import(pathToFileURL(join(DIST, "index.js")));
  const run = (scenario, ...rest) => scenarios[scenario](kifune, ...rest);
  return { run, pid: process.pid, close() {} };
}

async function startBrowser(name) {
  const missing = new Set();
  /** The page's next request, which brings its last result and waits for the next order. */
  let arrive;
  const nextVisit = () => new Promise((resolve) => (arrive = resolve));
  const serve = async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    if (pathname === "/next") return arrive({ ...(await json(request)), response });
    if (pathname === "/") {
      const policy = searchParams.get("policy");
      if (policy) response.setHeader("Content-Security-Policy", policy);
      return response.setHeader("Content-Type", "text/html").end(PAGE);
    }
    const [, folder, ...path] = pathname.split("/");
    const file = join(folder === "tests" ? here(".") : DIST, ...path);
    const bytes = missing.has(path.at(-1)) ? null : await readFile(file).catch(() => null);
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    const headers = { "Content-Type": type, "Access-Control-Allow-Origin": "*" };
    response.writeHead(bytes ? 200 : 404, headers).end(bytes);
  };
  const servers = [createServer(serve), createServer(serve)];
  await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
  const [origin, otherOrigin] = servers.map((one) => `http://127.0.0.1:${one.address().port}`);

  const profile = mkdtempSync(join(tmpdir(), "kifune-browser-"));
  const child = spawn(findBrowser(name), [...BROWSERS[name].flags(profile), origin], {
    stdio: "ignore",
    env: { ...process.env, HOME: profile },
  });
  const ended = once(child, "close").then(() => ({ error: `${name} has ended` }));
  let visit;
  const wait = async () => {
    visit = await Promise.race([nextVisit(), ended]);
    if (visit.error) throw new Error(visit.error);
    return visit.value;
  };
  const order = (words) => {
    visit.response.end(JSON.stringify(words));
    return wait();
  };
  const close = async () => {
    child.kill();
    await ended;
    for (const server of servers) server.close().closeAllConnections();
    rmSync(profile, { recursive: true, force: true, maxRetries: 20 });
  };
  await wait().catch((error) => close().then(() => Promise.reject(error)));
  return {
    run: (scenario, ...rest) => order({ scenario, rest }),
    /** Loads the page afresh, with the package from another origin, or under a security policy. */
    open({ isForeign, policy = "" } = {}) {
      const from = isForeign ? otherOrigin : "";
      return order({ address: `/?${new URLSearchParams({ from, policy })}` });
    },
    /** The names of files that are not to be found. */
    missing,
    pid: child.pid,
    close,
  };
}

/** KIFUNE_CHROMIUM or KIFUNE_FIREFOX, or one on the PATH, or else Playwright's, downloaded once. */
function findBrowser(name) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = BROWSERS[name].names.flatMap((one) => folders.map((at) => join(at, one + SUFFIX)));
  const found = process.env[`KIFUNE_${name.toUpperCase()}`] ?? paths.find(existsSync);
  if (found) return found;
  const playwright = here("../../web/node_modules/playwright-core");
  execFileSync(process.execPath, [join(playwright, "cli.js"), "install", name]);
  return createRequire(import.meta.url)(playwright)[name].executablePath();
}

/** `kifune serve` on loopback, with no games yet. */
export async function startService() {
  const data = mkdtempSync(join(tmpdir(), "kifune-"));
  const child = spawn(PROGRAM, ["serve", "--port", "0", "--data", data], {
    env: { ...process.env, KIFUNE_TOKEN: undefined, KIFUNE_LLM: undefined },
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(child, "spawn");
  const ended = once(child, "close");
  for await (const url of createInterface(child.stdout)) {
    return {
      fetch: (path, init) => fetch(new URL(path, url), init),
      pid: child.pid,
      async close() {
        child.stdout.destroy();
        child.kill();
        await ended;
        rmSync(data, { recursive: true });
      },
    };
  }
  throw new Error(`${PROGRAM} serve did not start`);
}
