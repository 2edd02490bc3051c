// The static site, and a plain host for it on loopback.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

/** @import { AddressInfo } from "node:net" */
/** @typedef {Map<string, Buffer>} Site Each file by its path, compressed. */

const PYTHON = process.platform === "win32" ? "python" : "python3";
const SCRIPT = fileURLToPath(new URL("../../scripts/static_site.py", import.meta.url));
export const PACKAGE =
  process.env.KIFUNE_PACKAGE ?? fileURLToPath(new URL("../../js/dist", import.meta.url));
/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @returns {Site} */
export function buildSite(from = PACKAGE) {
  const folder = mkdtempSync(join(tmpdir(), "kifune-site-"));
  try {
    execFileSync(PYTHON, [SCRIPT, folder, "--package", from], { stdio: "pipe" });
    const names = readdirSync(folder, { recursive: true }).map(String);
    const files = names.filter((name) => statSync(join(folder, name)).isFile());
    return new Map(
      files.map((name) => [name.replaceAll(sep, "/"), gzipSync(readFileSync(join(folder, name)))]),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** It compresses, and sends no header that the site might come to rely on. */
export class Host {
  origin = "";
  /** By the path that each is served under. @type {Map<string, Site>} */
  sites = new Map();
  /** @type {{path: string, bytes: number}[]} */
  sent = [];
  #server = createServer((request, response) => {
    const path = new URL(request.url ?? "", this.origin).pathname.replace(/\/$/, "/index.html");
    const found = [...this.sites].map(([home, site]) =>
      path.startsWith(home) ? site.get(path.slice(home.length)) : undefined,
    );
    const body = found.find(Boolean);
    if (!body) return void response.writeHead(404).end();
    this.sent.push({ path, bytes: body.length });
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip" }).end(body);
  });

  /** On its old port, if it has had one. */
  async start() {
    this.#server.listen(this.origin ? Number(new URL(this.origin).port) : 0, "127.0.0.1");
    await once(this.#server, "listening");
    this.origin = `http://127.0.0.1:${/** @type {AddressInfo} */ (this.#server.address()).port}`;
  }

  async stop() {
    if (!this.#server.listening) return;
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }
}
