import { type Connection, Connector } from "../connector/client";
import { ConnectorError, failureOf } from "../connector/error";
import type { Event, ReportRun, Session } from "../connector/protocol.gen";
import { answerDocument } from "../document/answer";
import type { Fault, RunDocument } from "../document/document";
import { Filler } from "../document/filler";
import { readValue } from "../document/read";
import { reportDocument } from "../document/report";
import { Outlet } from "../handover/outlet";
import { lineageOf } from "../lineage/lineage";
import type { Link } from "../offscreen/link";
import { openLink } from "../offscreen/port-link";
import { figureText } from "../report/schedule/figures";
import type { Path } from "../values/path";
import { eventsOf } from "./events";
import { giveFiles, type Input } from "./files";
import { linesOf, type Part } from "./lines";
import { type Mail, mailOf, messagesOf } from "./mail";
import { type Result, resultOf } from "./result";
import { type Sheet, sheetOf } from "./sheet";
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
  /** Set once there is an answer or a report. */
  #outlet?: Outlet;
  #doc?: RunDocument;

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
    return this.#finish((filler) => reportDocument(prepared, filler));
  }

  /** The faults of a run whose steps have already ended in this sandbox, and the IDs that each step rests on. */
  async judge(run: ReportRun): Promise<{ faults: Fault[]; lineage: Record<string, string[]> }> {
    const filler = new Filler((await this.#open()).link);
    const { verdict, steps } = await filler.whole((filler) => reportDocument(run, filler));
    const lineage = steps.map(({ id }) => [id, lineageOf(id, steps).map(({ id }) => id)]);
    return { faults: verdict.faults, lineage: Object.fromEntries(lineage) };
  }

  /** The value that a reference to this path would show, or why there is none. */
  async read(step: string, path: Path | null): ReturnType<typeof readValue> {
    return readValue({ step, path: path ?? [] }, (await this.#open()).link);
  }

  async show(step: string, path: Path, format: string): Promise<string> {
    const filler = new Filler((await this.#open()).link);
    const text = await filler.whole(() => figureText(filler, step, path, format));
    if (text) return text;
    throw new ConnectorError(
      "invalid",
      "The alert's figure cannot be shown. Edit the schedule, and pick it again.",
    );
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
    const answer = link.thread.peek().entries.at(-1);
    return answer?.kind === "reply"
      ? this.#finish((filler) => answerDocument({ answer }, filler))
      : resultOf(link);
  }

  lines(): Part[][] {
    return this.#doc ? linesOf(this.#doc) : [];
  }

  async chart(step: string): Promise<string> {
    const { chart } = (await this.#open()).link.thread.peek().results[step] ?? {};
    return chart ? base64Of(chart.wide.light) : "";
  }

  async mail(room: number): Promise<Mail> {
    return mailOf(await this.#forms().completed("email"), room);
  }

  async messages(lengths: number[]): Promise<string[]> {
    return messagesOf(await this.#forms().completed("webhook"), lengths);
  }

  async workbook(): Promise<WireFile> {
    return wireFileOf(await this.#forms().workbook(false));
  }

  async page(format: "html" | "pdf"): Promise<WireFile> {
    return wireFileOf(await this.#forms().page(format, false));
  }

  async keep(): Promise<string> {
    return (await this.#forms().keep()).id;
  }

  async sheet(): Promise<Sheet> {
    return sheetOf(await this.#forms().completed("page"));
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

  async #finish(build: (filler: Filler) => RunDocument): Promise<Result> {
    const { link, connector } = await this.#open();
    const filler = new Filler(link);
    this.#outlet = new Outlet(build, filler, connector);
    this.#doc = await filler.whole(build);
    return resultOf(link, this.#doc);
  }

  #forms(): Outlet {
    if (!this.#outlet)
      throw new ConnectorError("invalid", "Only an answer or a report can be saved as a file.");
    return this.#outlet;
  }
}
