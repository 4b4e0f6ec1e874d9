// The manifest's sandbox page. All such pages share one process, so this one runs nothing itself: it
// hands its ports to a blob: frame, which inherits its policy and gets a process of its own.

declare const INNER_SCRIPT: string;

addEventListener("message", ({ source, ports }) => {
  if (source !== parent) return;
  const page = new Blob([`<!doctype html><meta charset="utf-8"><script>${INNER_SCRIPT}</script>`], {
    type: "text/html",
  });
  const frame = document.createElement("iframe");
  frame.src = URL.createObjectURL(page);
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(null, "*", [...ports]), {
    once: true,
  });
  document.body.append(frame);
});

export {};
