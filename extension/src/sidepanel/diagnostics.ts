import type { Failure } from "../connector/error";
import { type Health, type Session, Version } from "../connector/protocol.gen";

export interface Circumstances {
  address: string;
  session?: Session;
  failure?: Failure;
  health?: Health;
}

/** Text for a ticket. It is never given the token, a question or a row, so it cannot hold one. */
export function diagnostics({ address, session, failure, health }: Circumstances): string {
  const lines = [
    `Time: ${new Date().toISOString()}`,
    `Extension: ${chrome.runtime.getManifest().version}, protocol ${Version}`,
    `Browser: ${navigator.userAgent}`,
    `Address: ${address}`,
    session && `Connector: ${session.version}, protocol ${session.protocol}`,
    session && `User: ${session.user}`,
    session && `Model: ${session.model ?? "none"}`,
    failure && `Problem: ${failure.code}: ${failure.message}`,
    ...(health?.checks ?? []).map(({ status, code, target, detail, remedy }) =>
      [status, code, target, detail, remedy].filter(Boolean).join("  "),
    ),
  ];
  return lines.filter(Boolean).join("\n");
}
