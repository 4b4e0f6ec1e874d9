import { linkPort } from "./messages";
import { Registry } from "./registry";
import { serveLink } from "./serve";

const registry = new Registry();

chrome.runtime.onConnect.addListener((port) => {
  if (port.name === linkPort) serveLink(port, registry);
});
