import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer } from "smtp-server";
import { test as base } from ".";
import type { Connector } from "./connector";

/** A mail server that keeps all that it is sent. */
class Mailbox {
  private readonly unread: Email[] = [];
  private readonly server = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onData: async (stream, _, accept) => {
      this.unread.push(await PostalMime.parse(await buffer(stream)));
      accept();
    },
  });

  async listen() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
  }

  close() {
    this.server.close();
  }

  /** The config's [mail] table for this server. */
  get config() {
    const url = `smtp://127.0.0.1:${this.server.server.address().port}`;
    return { url, from: "reckon@example.com", domains: ["example.com"] };
  }

  /** Schedules a report, given more flags of `reckon schedule add`, and runs that once. */
  async deliver(connector: Connector, report: string, ...flags: string[]) {
    const when = ["--cron", "@yearly", "--to", "finance@example.com"];
    const added = await connector.run("schedule", "add", report, ...when, ...flags);
    if (added.code !== 0) throw new Error(`The schedule was refused: ${added.stderr}`);
    const ran = await connector.run("schedule", "run", added.stdout.trim());
    const [mail, ...more] = this.unread.splice(0);
    if (more.length > 0) throw new Error(`One run sent ${more.length + 1} messages.`);
    return { ...ran, mail };
  }
}

export const test = base.extend<{ mailbox: Mailbox }>({
  mailbox: async ({ defer }, use) => {
    const mailbox = new Mailbox();
    await mailbox.listen();
    defer(() => mailbox.close());
    await use(mailbox);
  },
});
