/** @import { Platform } from "../messages.js" */

/** @returns {Platform} */
export function browser() {
  return {
    cores: navigator.hardwareConcurrency || 1,
    async compile(address) {
      const response = await get(address);
      // Compiling as it arrives needs the right type, which not every static host sends.
      return response.headers.get("Content-Type") === "application/wasm"
        ? WebAssembly.compileStreaming(response)
        : WebAssembly.compile(await response.arrayBuffer());
    },
    read: download,
    readPicture: download,
    resolve: (address) => new URL(address, globalThis.document?.baseURI ?? location.href),
    spawn(onMessage, onError) {
      const worker = startWorker();
      worker.onmessage = ({ data }) => onMessage(data);
      worker.onerror = (event) => {
        event.preventDefault();
        onError(event.message ?? "its worker did not start");
      };
      return {
        post: (message) => worker.postMessage(message),
        hold() {},
        end: () => worker.terminate(),
      };
    },
  };
}

function startWorker() {
  if (new URL(import.meta.url).origin === location.origin) {
    // A bundler finds the worker by this exact form.
    return new Worker(new URL("../worker/browser.js", import.meta.url), { type: "module" });
  }
  // A worker's own script must be of the page's origin, but what it imports need not be.
  const script = `import ${JSON.stringify(import.meta.resolve("../worker/browser.js"))};`;
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  return new Worker(address, { type: "module" });
}

/** @param {URL} address */
export async function download(address) {
  return new Uint8Array(await (await get(address)).arrayBuffer());
}

/** @param {URL} address */
async function get(address) {
  const response = await fetch(address).catch((cause) => {
    throw new Error(`${address}: ${cause.message}`, { cause });
  });
  if (!response.ok) throw new Error(`${address}: the status is ${response.status}`);
  return response;
}
