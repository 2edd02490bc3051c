import { serve } from "./serve.js";

const receive = serve((message) => postMessage(message));
addEventListener("message", ({ data }) => receive(data));
