import { Harness } from "./harness";

// The port stays in this closure, where no snippet can reach it.
addEventListener(
  "message",
  ({ ports: [port] }) => {
    if (!port) return;
    const harness = new Harness();
    port.onmessage = async ({ data }) => port.postMessage(await harness.answer(data));
    port.postMessage("{}");
  },
  { once: true },
);
