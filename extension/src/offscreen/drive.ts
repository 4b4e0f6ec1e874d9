import { ConnectorError, failureOf } from "../connector/error";
import { cutOff } from "../connector/http";
import type { Event, Run } from "../connector/protocol.gen";
import { latestToken, signedInAgain } from "../connector/renewal";
import { pause } from "./pause";
import { runStep } from "./steps";
import type { Workspace } from "./workspace";

/** A request that is answered with a turn's events. It may be made more than once. */
export type Post = (signal: AbortSignal) => AsyncIterable<Event>;

/** The waits before each further try at a request that had no answer. */
const retryAfterMS = [200, 1000];

/** Drives a turn to its end: reads events, runs the steps that need the browser, and posts their results. */
export async function driveTurn(
  workspace: Workspace,
  first: Post,
  signal: AbortSignal,
  onAccepted: () => void,
): Promise<void> {
  let run = await follow(workspace, first, signal, onAccepted);
  while (run) {
    const handed = run;
    const verdict = await whenSignedIn(workspace, signal, () => runStep(workspace, handed, signal));
    if (verdict.outcome === "ok" && workspace.thread.loss) workspace.update({ set: { loss: null } });
    const post: Post = () =>
      workspace.connector.result(
        workspace.id,
        handed.step.id,
        { ...verdict, driver: workspace.driver },
        signal,
      );
    run = await whenSignedIn(workspace, signal, () => follow(workspace, post, signal, onAccepted));
  }
}

/** A user who puts off signing in again holds the turn up, with a notice, until they do or press Stop. */
async function whenSignedIn<T>(
  workspace: Workspace,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  const { connection } = workspace.connector;
  for (;;) {
    const token = latestToken(connection);
    try {
      return await work();
    } catch (error) {
      const problem = failureOf(error);
      if (problem.code !== "unauthorized" || !connection.signIn) throw error;
      workspace.update({ set: { problem } });
      const back = await signedInAgain(connection, token, signal);
      workspace.update({ set: { problem: null } });
      if (!back) throw error;
    }
  }
}

/** Reads one request's events, and returns the step that they hand over, if they do. */
async function follow(
  workspace: Workspace,
  post: Post,
  signal: AbortSignal,
  onEvent: () => void,
): Promise<Run | undefined> {
  for (let tries = 0; ; tries++) {
    let last: Event | undefined;
    try {
      for await (const event of post(signal)) {
        last = event;
        if (event.problem) throw new ConnectorError(event.problem.code, event.problem.message);
        workspace.receive(event);
        onEvent();
      }
      if (!last?.run && !last?.end) throw cutOff();
      return last.run;
    } catch (error) {
      // The connector stores a message or a result once, however often it is posted.
      const wait = retryAfterMS[tries];
      const unanswered = !last && error instanceof ConnectorError && error.code === "unreachable";
      if (!unanswered || wait === undefined || !(await pause(wait, signal))) throw error;
    }
  }
}
