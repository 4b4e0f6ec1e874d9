import { ConnectorError } from "./error";

const loopback = ["127.0.0.1", "localhost", "[::1]"];

/** Turns an address as a person types it into an origin. Only this computer may be reached without TLS. */
export function connectorOrigin(address: string): string {
  const text = address.trim();
  const hasScheme = text.includes("://");
  const url = URL.parse(hasScheme ? text : `https://${text}`);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new ConnectorError(
      "invalid",
      "That is not a connector address. It looks like http://127.0.0.1:7411.",
    );
  }
  if (loopback.includes(url.hostname)) return hasScheme ? url.origin : new URL(`http://${text}`).origin;
  if (url.protocol === "http:") {
    throw new ConnectorError("invalid", "A connector on another computer needs an https:// address.");
  }
  return url.origin;
}
