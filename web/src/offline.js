// The static site's service worker, as the page sees it: what works offline, and new versions.

const HEX_NETWORK = new URL("engine/hex.safetensors", import.meta.url).href;
const WORKER = new URL("service-worker.js", location.href).href;

/** @typedef {"unavailable" | "preparing" | "gomoku" | "all"} Readiness */

export class Offline {
  #hasFailed = false;

  /**
   * Stores the site, from the browser's cache as far as this visit has filled it.
   * @param {() => void} onChange
   * @param {(update: () => void) => void} onUpdate Called when a new version is ready.
   */
  async start(onChange, onUpdate) {
    const workers = navigator.serviceWorker;
    const isReturning = isControlled();
    // A browser has none on plain HTTP, and refuses one where it stores nothing.
    const registration = await workers?.register(WORKER).catch(() => undefined);
    if (!registration) {
      this.#hasFailed = !isReturning;
      return onChange();
    }
    let isInstalled = registration.active !== null;

    // Hex's network would nearly double a first visit, so it waits until it is used, or the next.
    const keepHex = async () => {
      const isWanted = isReturning || performance.getEntriesByName(HEX_NETWORK).length > 0;
      if (isWanted && isControlled() && !(await caches.match(HEX_NETWORK))) {
        await fetch(HEX_NETWORK).catch(() => {});
      }
      onChange();
    };
    workers.addEventListener("controllerchange", () => {
      if (!isControlled()) return;
      // After an update, the files of this page's version are gone.
      if (isInstalled) return location.reload();
      isInstalled = true;
      keepHex();
    });

    const review = () => {
      const { installing, waiting, active } = registration;
      installing?.addEventListener("statechange", review);
      this.#hasFailed = !installing && !waiting && !active;
      if (waiting && active) onUpdate(() => registration.waiting?.postMessage("take over"));
      onChange();
    };
    registration.addEventListener("updatefound", review);
    review();
    // An installed app may stay open for weeks.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) registration.update().catch(() => {});
    });
    await keepHex();
  }

  /** @returns {Promise<Readiness>} */
  async readiness() {
    if (this.#hasFailed || !navigator.serviceWorker) return "unavailable";
    const registration = await navigator.serviceWorker.getRegistration();
    if (registration?.active?.scriptURL !== WORKER) return "preparing";
    return (await caches.match(HEX_NETWORK)) ? "all" : "gomoku";
  }
}

/** A copy of the site in a folder above this one has a worker that covers this page too. */
function isControlled() {
  return navigator.serviceWorker?.controller?.scriptURL === WORKER;
}
