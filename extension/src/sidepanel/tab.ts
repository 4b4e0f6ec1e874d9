import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Connector } from "../connector/client";
import { type Failure, failureOf } from "../connector/error";
import type {
  Investigation,
  ReadFileArgs,
  SentAccount,
  Session,
  Source,
  Step,
} from "../connector/protocol.gen";
import { allowExport, environmentOf, placeOf, sourcesOf } from "../connector/sources";
import { defaultKey, hasKeyChoice } from "../connector/tenant";
import type { Link } from "../offscreen/link";
import { openLink } from "../offscreen/port-link";
import { Draft } from "./draft";
import type { Choice, Memory } from "./memory";
import { type Terms, termsOf } from "./terms";

/** What all of a panel's tabs share. */
export interface Home {
  connector: Connector;
  session: ReadonlySignal<Session>;
  memory: Memory;
}

export type Send = (link: Link) => Promise<void>;

/** One open investigation. Until its first message is accepted it is only a draft, and has no link. */
export class Tab {
  readonly link = signal<Link>();
  readonly draft: Draft;
  /** Why the last thing that the user asked for was refused. */
  readonly failure = signal<Failure>();
  /** A title given in History, which the link does not hear of. */
  readonly renamed = signal<string>();
  /** Set while a tenant key is half typed, and may name another tenant or none. */
  readonly typingKey = signal(false);
  readonly focusRequests = signal(0);
  /** Whether the thread keeps to its end, and where it was left if not. */
  readonly following = signal(true);
  scrollTop = 0;
  /** The last answer whose start the reader was brought to, or has chosen to pass. */
  landedOn?: string;

  /** What the user picked before starting, here or last time. */
  readonly #choice = signal<Choice>({});
  readonly #asking = signal(false);
  #stopped = false;
  #closed = false;

  readonly investigation = computed(() => this.link.value?.thread.value.investigation);
  /** Set when it is a colleague's, which can be read and run but not changed. */
  readonly shared = computed(() => this.investigation.value?.shared);
  readonly title = computed(() => this.renamed.value ?? (this.investigation.value?.title || "Untitled"));
  readonly busy = computed(() => this.#asking.value || (this.link.value?.thread.value.driving ?? false));
  /** Whether there is a turn to stop, be it running here, running elsewhere or paused. */
  readonly unfinished = computed(
    () => this.busy.value || (this.investigation.value?.status ?? "idle") !== "idle",
  );
  readonly environment = computed(() => {
    const { environments } = this.home.session.value;
    const named = (name?: string) => environments.find((environment) => environment.name === name);
    const started = this.investigation.value;
    return started ? named(started.environment) : (named(this.#choice.value.environment) ?? environments[0]);
  });
  readonly key = computed(() => {
    const environment = this.environment.value;
    const { environment: name, key } = this.#choice.value;
    const applies = environment && environment.name === name && hasKeyChoice(environment);
    return (applies ? key : undefined) ?? defaultKey(environment);
  });
  /** The sources that the user has picked beside the first, as far as they may still use them. */
  readonly others = computed((): Source[] => {
    const picked = this.#choice.value.others ?? [];
    return picked.flatMap((source) => {
      const environment = environmentOf(this.home.session.value.environments, source);
      if (!environment || environment === this.environment.value) return [];
      return hasKeyChoice(environment) ? source : { ...source, key: defaultKey(environment) };
    });
  });
  /** All that it uses or, until it has started, would use. */
  readonly sources = computed((): Source[] => {
    const started = this.investigation.value;
    if (started) return sourcesOf(started);
    const first = this.environment.value && { environment: this.environment.value.name, key: this.key.value };
    return first ? [first, ...this.others.value].map((one) => ({ ...one, key: one.key?.trim() })) : [];
  });
  /** Its environments and tenant keys, in words. */
  readonly place = computed(() => placeOf(this.sources.value));
  readonly canExport = computed(() => allowExport(this.home.session.value.environments, this.sources.value));
  readonly environments = computed(() =>
    this.sources.value.flatMap((source) => environmentOf(this.home.session.value.environments, source) ?? []),
  );
  readonly terms = computed((): Terms | undefined => {
    const started = this.investigation.value;
    if (started) return { privacy: started.privacy, columns: started.columns ?? {} };
    return termsOf(this.environments.value, this.#choice.value.sealed);
  });
  /** The names that may follow a command's @. With one environment there is no need for any. */
  readonly addresses = computed(() =>
    this.sources.value.length > 1 ? this.sources.value.map(({ environment }) => environment) : [],
  );
  constructor(
    private readonly home: Home,
    link?: Link,
  ) {
    const { memory } = home;
    this.link.value = link;
    this.#choice.value = memory.kept.choice ?? {};
    this.draft = new Draft(memory.draft(this.id), (state) => memory.keepDraft(this.id, state));
  }

  /** The id by which History knows it. It is empty until the investigation has started. */
  get id(): string {
    return this.shared.value?.original ?? this.investigation.value?.id ?? "";
  }

  choose(choice: Choice): void {
    this.#choice.value = { ...this.#choice.value, ...choice };
    this.home.memory.keep({ choice: this.#choice.value });
  }

  /** Sends the draft, which stays in the box unless the connector takes it. */
  send(): Promise<void> {
    const text = this.draft.text.value;
    return this.#ask(async () => {
      const replaces = this.draft.replaces.value;
      await (replaces
        ? this.link.value?.send(text.trim(), replaces)
        : this.#post((link) => link.send(text.trim())));
      this.draft.sent(text);
    });
  }

  /** Sends a question that the user did not type just now, and leaves the draft alone. */
  readonly say = (question: string): Promise<void> => this.#ask(async () => this.link.value?.send(question));

  /** Rejects if it is refused, so that its preview can say why. */
  async attach(file: ReadFileArgs, url: string): Promise<void> {
    if (this.busy.value) throw new Error("This investigation is still working. Wait for it, or press Stop.");
    await this.#ask(async () => void (await this.#post((link) => link.attach(file, url))));
    const failure = this.failure.value;
    this.failure.value = undefined;
    if (failure) throw new Error(failure.message);
  }

  /** The last question or step that the user sent. */
  lastMessage(): string | undefined {
    return this.link.value?.thread.value.entries.findLast(
      ({ kind, text }) => kind === "question" || (kind === "typed" && text.startsWith("/")),
    )?.text;
  }

  /** Sends typed steps one after another, until one fails. A function writes its step, if any, from the one before. */
  runTyped(title: string, steps: (string | ((last: Step) => string | undefined))[]): Promise<void> {
    return this.#ask(async () => {
      let last: Step | undefined;
      for (const step of steps) {
        const text = typeof step === "string" ? step : last && step(last);
        if (!text) continue;
        const link = await this.#post((link) => link.send(text), title);
        await link.settled();
        last = link.thread.value.steps.at(-1);
        if (this.#stopped || last?.outcome !== "ok") return;
      }
    });
  }

  sent(): Promise<SentAccount> {
    return this.home.connector.request("GET", `/v1/investigations/${this.investigation.value?.id}/sent`);
  }

  recompute(): Promise<void> {
    return this.#ask(async () => {
      const original = this.shared.value?.original;
      // Each run starts from the original, which its owner may have added to.
      if (original) await this.#become(await this.home.connector.runShared(original));
      if (!this.#stopped && !this.#closed) await this.link.value?.recompute();
    });
  }

  /** Names all the tenants that new steps go without, and then asks again for what failed. */
  leaveOut(keys: string[], again?: Send): Promise<void> {
    return this.#ask(async () => {
      const link = this.link.value;
      if (!link) return;
      await this.home.connector.leaveOut(this.id, keys);
      await link.refresh();
      if (!this.#stopped) await again?.(link);
    });
  }

  /** Reads a colleague's investigation again. A run of it gives way to the original if that has grown. */
  async catchUp(): Promise<void> {
    if (!this.shared.value || this.busy.value) return;
    await this.link.value?.refresh();
    const { behind, original } = this.shared.value;
    if (behind) await this.#become({ id: original });
  }

  continueInCopy(): Promise<void> {
    return this.#ask(async () =>
      this.#become(await this.home.connector.copyInvestigation(this.investigation.value?.id ?? "")),
    );
  }

  grant(): Promise<void> {
    return this.#ask(async () => this.link.value?.resume({ grant: true }));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    try {
      // What runs in a colleague's own investigation is theirs to stop.
      if (this.shared.value?.original !== this.investigation.value?.id) await this.link.value?.stop();
    } catch (error) {
      this.failure.value = failureOf(error);
    }
  }

  edit(text: string, step?: string): void {
    this.draft.offer(text, step);
    this.focus();
  }

  /** Adds words to the question that is being written. */
  readonly quote = (words: string): void => {
    this.draft.quote(words);
    this.focus();
  };

  focus(): void {
    this.focusRequests.value++;
  }

  close(): void {
    this.#closed = true;
    this.link.value?.close();
  }

  async #ask(work: () => Promise<void>): Promise<void> {
    if (this.busy.value) return;
    this.#asking.value = true;
    this.#stopped = false;
    this.failure.value = undefined;
    this.following.value = true;
    this.focus();
    try {
      await work();
    } catch (error) {
      this.failure.value = failureOf(error);
    }
    this.#asking.value = false;
  }

  async #become({ id }: Pick<Investigation, "id">): Promise<void> {
    const old = this.link.value;
    if (id === this.investigation.value?.id) return old?.refresh();
    this.link.value = await openLink(this.home.connector.connection, id);
    old?.close();
    if (this.#closed) this.link.value.close();
  }

  async #post(send: Send, title?: string): Promise<Link> {
    const link = this.link.value;
    if (!link) return this.#begin(send, title);
    await send(link);
    return link;
  }

  async #begin(send: Send, title?: string): Promise<Link> {
    const { connector, memory } = this.home;
    const environment = this.environment.value?.name;
    const { id } = await connector.createInvestigation({
      environment,
      key: this.key.value.trim(),
      environments: this.sources.value.slice(1),
      title,
      ...this.terms.value,
    });
    let link: Link | undefined;
    try {
      link = await openLink(connector.connection, id);
      await send(link);
    } catch (error) {
      // A refused first message leaves nothing in History, and the environment can still be changed.
      link?.close();
      await Promise.allSettled([connector.deleteInvestigation(id)]);
      throw error;
    }
    this.link.value = link;
    memory.keepDraft("");
    this.draft.save();
    // The user may have pressed either while there was no link to tell.
    if (this.#closed) link.close();
    else if (this.#stopped) await link.stop();
    return link;
  }
}
