import { type Connection, Connector } from "../connector/client";
import { ConnectorError, failureOf } from "../connector/error";
import type { Event, ReportRun, Session } from "../connector/protocol.gen";
import { handoutOfAnswer } from "../handover/answer";
import { flavoursOf } from "../handover/clipboard";
import type { Handout } from "../handover/handout";
import { Outlet } from "../handover/outlet";
import type { Link } from "../offscreen/link";
import { openLink } from "../offscreen/port-link";
import { stepsAmiss } from "../report/page/Results";
import { blankCharts } from "../report/page/useRun";
import { eventsOf } from "./events";
import { giveFiles, type Input } from "./files";
import { type Mail, mailOf } from "./mail";
import { drawnReport } from "./report";
import { type Result, resultOf } from "./result";
import { base64Of, type WireFile, wireFileOf } from "./wire";

interface Opened {
  connector: Connector;
  session: Session;
  link: Link;
}

/** One investigation, worked on as a page of the panel would. */
export class Job {
  #opened?: Promise<Opened>;
  #events?: AsyncGenerator<Event[], undefined>;
  #handout?: () => Promise<Handout>;

  /** Gives false if the browser is at fault: it cannot reach its own connector, or start a sandbox. */
  async open(connection: Connection, investigation: string): Promise<boolean> {
    const connector = new Connector(connection);
    this.#opened = connector
      .session()
      .then(async (session) => ({ connector, session, link: await openLink(connection, investigation) }));
    try {
      return await (await this.#opened).link.sandboxStarts();
    } catch (error) {
      if (failureOf(error).code === "unreachable") return false;
      throw error;
    }
  }

  async runReport(prepared: ReportRun, files: Record<string, Input> | null): Promise<Result> {
    const { link, session } = await this.#open();
    await giveFiles(link, files ?? {}, session.dataset_bytes ?? 0);
    await this.#resume();
    const run = { ...prepared, link, blank: await blankCharts(link) };
    this.#handout = () => drawnReport(run, session);
    return resultOf(link, stepsAmiss(run), await this.#handout());
  }

  /** Runs the steps that the connector has added since. */
  async carry(): Promise<void> {
    await (await this.#open()).link.refresh();
    await this.#resume();
  }

  async send(text: string): Promise<void> {
    const { link } = await this.#open();
    await link.send(text);
    this.#events = eventsOf(link);
  }

  /** Waits for the next events of what was sent. There are none once its turn has ended. */
  async events(): Promise<Event[]> {
    return (await this.#events?.next())?.value ?? [];
  }

  async answer(): Promise<Result> {
    const link = await this.#settled();
    const { entries, steps } = link.thread.peek();
    const answer = entries.at(-1);
    if (answer?.kind === "reply") {
      const edition = { entry: answer, steps: Object.fromEntries(steps.map(({ id }) => [id, id])) };
      this.#handout = () => handoutOfAnswer({ answer, prose: answer.text, edition, superseded: false }, link);
    }
    const failed = steps.filter(({ outcome }) => outcome !== "ok");
    return resultOf(link, failed, await this.#handout?.());
  }

  async chart(step: string): Promise<string> {
    const { chart } = (await this.#open()).link.thread.peek().results[step] ?? {};
    return chart ? base64Of(chart.wide.light) : "";
  }

  async mail(): Promise<Mail> {
    return mailOf(await (await this.#outlet()).completed("email"));
  }

  async message(): Promise<string> {
    return flavoursOf(await (await this.#outlet()).completed("webhook")).text;
  }

  async workbook(): Promise<WireFile> {
    return wireFileOf(await (await this.#outlet()).workbook(false));
  }

  async page(format: "html" | "pdf"): Promise<WireFile> {
    return wireFileOf(await (await this.#outlet()).page(format, false));
  }

  async stop(): Promise<void> {
    const { link } = await this.#open();
    if (link.thread.peek().driving) await link.stop();
  }

  async close(): Promise<void> {
    (await this.#opened)?.link.close();
  }

  #open(): Promise<Opened> {
    return this.#opened ?? Promise.reject(new Error("This run has been closed."));
  }

  async #resume(): Promise<void> {
    await (await this.#open()).link.resume({ grant: false });
    await this.#settled();
  }

  async #settled(): Promise<Link> {
    const { link } = await this.#open();
    await link.settled();
    const { problem } = link.thread.peek();
    if (problem) throw new ConnectorError(problem.code, problem.message);
    return link;
  }

  async #outlet(): Promise<Outlet> {
    const { connector } = await this.#open();
    if (!this.#handout)
      throw new ConnectorError("invalid", "Only an answer or a report can be saved as a file.");
    return new Outlet(this.#handout, connector);
  }
}
