// The back end that `kifune serve` is: HTTP, and a WebSocket for each live search.

import { recall } from "../preferences.js";
import { withDeadline } from "../timers.js";

/** @import { Backend } from "../api.js" */

/** @implements {Backend} */
export class ServerBackend {
  /** @type {Backend["fetch"]} */
  fetch(method, path, signal, body) {
    const [token, isFile] = [recall("token"), body instanceof ArrayBuffer];
    return fetch(`api/${path}`, {
      method,
      headers: {
        "Content-Type": isFile ? "application/octet-stream" : "application/json",
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body,
      // The service limits how long an upload may take, and a backup may be as large as one.
      signal: isFile || path === "backup" ? signal : withDeadline(signal),
    });
  }

  /**
   * Each search has a socket of its own, whose closing ends it.
   * @type {Backend["watch"]}
   */
  watch(request, signal, onProgress) {
    const [address, token] = [new URL("api/analysis/live", location.href), recall("token")];
    address.protocol = address.protocol.replace("http", "ws");
    if (token) address.search = `token=${token}`;
    const socket = new WebSocket(address);
    return new Promise((resolve) => {
      /** @param {unknown} last */
      const finish = (last) => {
        signal.removeEventListener("abort", leave);
        socket.onmessage = null;
        socket.close();
        resolve(last);
      };
      const leave = () => finish(null);
      signal.addEventListener("abort", leave);
      socket.onopen = () => socket.send(JSON.stringify(request));
      socket.onclose = leave;
      socket.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        if (message.type === "progress") onProgress(message);
        else finish(message);
      };
    });
  }
}
