import type { ProblemCode } from "./protocol.gen";

/** A connector's Problem, or word that no connector answered. */
export interface Failure {
  code: ProblemCode | "unreachable";
  message: string;
}

/** A failure whose message is fit to show the user. */
export class ConnectorError extends Error implements Failure {
  override readonly name = "ConnectorError";

  constructor(
    readonly code: Failure["code"],
    message: string,
  ) {
    super(message);
  }
}

/** Makes plain data of anything thrown, so that it can cross to another page. */
export function failureOf(error: unknown): Failure {
  return {
    code: error instanceof ConnectorError ? error.code : "internal",
    message: error instanceof Error ? error.message : String(error),
  };
}
