// Runs the scenarios that `hosts.js` orders, and sends their results back.

import { scenarios } from "./scenarios.js";

const from = new URLSearchParams(location.search).get("from") ?? "";
let last = {};
for (;;) {
  const order = await fetch("/next", { method: "POST", body: JSON.stringify(last) });
  const { address, scenario, rest } = await order.json();
  if (address) {
    location.replace(address);
    break;
  }
  last = await import(`${from}/kifune/index.js`)
    .then((kifune) => scenarios[scenario](kifune, ...rest))
    .then(
      (value) => ({ value }),
      (error) => ({ error: `${error}\n${error.stack}` }),
    );
}
