import { batch, effect, type Signal, signal } from "@preact/signals";
import type { Connector } from "../connector/client";
import { type Failure, failureOf } from "../connector/error";
import type { Session } from "../connector/protocol.gen";
import { openLink } from "../offscreen/port-link";
import { type Selected, watchSelections } from "../ui/selection";
import { Desk } from "./definitions/desk";
import { Memory } from "./memory";
import { Tab } from "./tab";

/** Each open investigation has a sandbox, and each sandbox is a process. */
const maxOpen = 10;

export type View = "chat" | "history" | "reports" | "definitions" | "status";

/** All that a paired panel holds: its open investigations, and which screen is in front. */
export class Panel {
  readonly session: Signal<Session>;
  readonly tabs: Signal<Tab[]>;
  readonly active: Signal<Tab>;
  readonly view = signal<View>("chat");
  /** Why an investigation did not open. */
  readonly failure = signal<Failure>();
  readonly memory: Memory;
  readonly desk: Desk;
  #stopRemembering?: () => void;
  readonly #closing = new AbortController();

  constructor(
    readonly connector: Connector,
    session: Session,
    readonly pairAgain: () => void,
  ) {
    this.session = signal(session);
    this.memory = new Memory(connector.connection.address, session.user);
    this.desk = new Desk(this.memory);
    this.active = signal(new Tab(this));
    this.tabs = signal([this.active.value]);
  }

  async start(): Promise<void> {
    await this.#openFirst();
    await watchSelections((selected) => this.#askAbout(selected), this.#closing.signal);
  }

  #askAbout({ text, sources }: Selected): void {
    // A colleague's investigation has no message box.
    if (sources || this.active.value.shared.value) this.startNew();
    if (sources ? this.active.value.link.value : this.active.value.shared.value) return;
    if (sources) {
      const [first, ...others] = sources.map(({ environment, key }) => ({ environment, key }));
      this.active.value.choose({ ...first, others });
    }
    this.show("chat");
    this.active.value.quote(text);
  }

  /** Opens what a link named. Without one, it goes back to the investigation in which the panel closed on a draft. */
  async #openFirst(): Promise<void> {
    const { front } = this.memory.kept;
    this.#stopRemembering = effect(() => this.memory.keep({ front: this.active.value.id }));
    const linked = new URLSearchParams(location.search).get("investigation");
    if (linked) return this.open(linked);
    if (!front || !this.memory.draft(front)) return;
    await this.open(front);
    // The user did not ask for it, so they need not hear that it is gone.
    this.failure.value = undefined;
  }

  /** Picks up a model, an environment or a share that was added since. A failure will show at the next real request. */
  async refreshSession(): Promise<void> {
    this.session.value = await this.connector.session().catch(() => this.session.value);
  }

  show(view: View, tab = this.active.value): void {
    batch(() => {
      this.view.value = view;
      this.active.value = tab;
      this.failure.value = undefined;
    });
  }

  startNew(): void {
    const blank = this.tabs.value.find((tab) => !tab.link.value && !tab.busy.value);
    if (blank) this.show("chat", blank);
    else if (this.#hasRoom()) {
      // A draft that is kept now belongs to a first message on its way.
      this.memory.keepDraft("");
      this.#add(new Tab(this));
    }
    this.active.value.focus();
    void this.refreshSession();
  }

  async open(id: string): Promise<void> {
    try {
      const known = this.tabOf(id);
      if (!known) await this.#load(id);
      else await known.catchUp();
      const tab = this.tabOf(id);
      if (tab) this.show("chat", tab);
      if (tab?.shared.value) await this.refreshSession();
    } catch (error) {
      this.failure.value = failureOf(error);
    }
  }

  tabOf(id: string): Tab | undefined {
    return this.tabs.value.find((tab) => tab.id === id);
  }

  close(tab: Tab): void {
    // History has no way back to an investigation that never started.
    if (!tab.id) this.memory.keepDraft("");
    const at = this.tabs.value.indexOf(tab);
    const rest = this.tabs.value.filter((other) => other !== tab);
    const neighbour = rest[at] ?? rest.at(-1) ?? new Tab(this);
    batch(() => {
      this.tabs.value = rest.length > 0 ? rest : [neighbour];
      if (this.active.value === tab) this.active.value = neighbour;
      this.failure.value = undefined;
    });
    tab.close();
    this.active.value.focus();
  }

  closeAll(): void {
    this.#closing.abort();
    this.#stopRemembering?.();
    for (const tab of this.tabs.value) tab.close();
  }

  async #load(id: string): Promise<void> {
    if (!this.#hasRoom()) return;
    const link = await openLink(this.connector.connection, id);
    // A double click asks twice.
    if (this.tabOf(id) || this.#closing.signal.aborted) link.close();
    else this.#add(new Tab(this, link));
  }

  #inUse(): Tab[] {
    return this.tabs.value.filter((tab) => tab.link.value || tab.busy.value || tab.draft.text.value);
  }

  #hasRoom(): boolean {
    if (this.#inUse().length < maxOpen) return true;
    const message = `${maxOpen} investigations are open, which is the most. Close one first; it stays in History.`;
    this.failure.value = { code: "too_large", message };
    return false;
  }

  #add(tab: Tab): void {
    batch(() => {
      this.tabs.value = [...this.#inUse(), tab];
      this.show("chat", tab);
    });
  }
}
