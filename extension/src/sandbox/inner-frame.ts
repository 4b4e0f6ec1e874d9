// The frame that owns a sandbox's process. Snippets run in its worker, which leaves this thread free to
// answer the heartbeat: silence then means that the process is dead, not that a snippet is slow.

declare const INNER_SCRIPT: string;

addEventListener("message", ({ source, ports: [requests, heartbeat] }) => {
  if (source !== parent || !requests || !heartbeat) return;
  const worker = new Worker(URL.createObjectURL(new Blob([INNER_SCRIPT], { type: "text/javascript" })));
  worker.postMessage(null, [requests]);
  heartbeat.onmessage = () => heartbeat.postMessage(null);
});

export {};
