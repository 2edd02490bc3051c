// Serves one version of the site from a cache of its own, so that it works offline.
//
// A version's files are in a folder that is named by their hash, and each is checked against its
// own. So a site that is half uploaded is not installed, and the version in use stays.

/**
 * `scripts/static_site.py` writes it above this file. Both lists map a path to its hash.
 * @type {{folder: string, files: Record<string, string>, onDemand: Record<string, string>}}
 */
const { folder, files, onDemand } = Reflect.get(self, "SITE");
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
/** Other copies of the site on this host have other caches. */
const CACHE_PREFIX = `kifune ${HOME} `;
const CACHE = CACHE_PREFIX + folder;

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
// Pages of the old version need its files until the player agrees to reload.
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (event.request.method !== "GET" || !address.startsWith(HOME)) return;
  const path = address.slice(HOME.length).replace(/^index\.html$/, "");
  if (path === "" || Object.hasOwn(files, path) || Object.hasOwn(onDemand, path)) {
    event.respondWith(serve(path, event.request));
  }
});

async function install() {
  const earlier = await Promise.all((await otherCaches()).map((name) => caches.open(name)));
  const held = (await Promise.all(earlier.map((cache) => cache.keys()))).flat();
  // What worked offline before the update does so after it.
  const used = Object.keys(onDemand).filter((path) =>
    held.some(({ url }) => url.endsWith(path.slice(folder.length))),
  );
  const paths = ["", ...Object.keys(files), ...used];
  const responses = await Promise.all(paths.map(download));
  const cache = await caches.open(CACHE);
  await Promise.all(paths.map((path, at) => cache.put(HOME + path, responses[at])));
}

async function activate() {
  await Promise.all((await otherCaches()).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function otherCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
}

/**
 * @param {string} path
 * @param {Request} request
 */
async function serve(path, request) {
  const kept = await caches.match(HOME + path, { cacheName: CACHE });
  if (kept) return kept;
  if (path === "") return fetch(request);
  // Hex's files come together, so that all of Hex works offline once any of it does.
  const paths = Object.hasOwn(onDemand, path) ? Object.keys(onDemand) : [path];
  const responses = await Promise.all(paths.map(download));
  const cache = await caches.open(CACHE);
  // A full storage costs only the use offline.
  await Promise.allSettled(paths.map((each, at) => cache.put(HOME + each, responses[at].clone())));
  return responses[paths.indexOf(path)];
}

/** @param {string} path */
async function download(path) {
  const integrity = files[path] ?? onDemand[path];
  /** @param {RequestCache} cache */
  const get = async (cache) => {
    const response = await fetch(HOME + path, { cache, integrity });
    const body = await response.blob();
    // Some hosts add to a page, so that one has no hash.
    const isOurs = path !== "" || (await body.text()).includes(folder);
    if (!response.ok || !isOurs) throw new Error(`${HOME + path} is not of ${folder}`);
    return new Response(body, { headers: response.headers });
  };
  // The page has just fetched most of them.
  return get("force-cache").catch(() => get("reload"));
}
