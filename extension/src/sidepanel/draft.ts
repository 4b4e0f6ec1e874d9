import { computed, type Signal, signal } from "@preact/signals";
import { commandOf } from "./chat/typed";

export interface DraftState {
  text: string;
  /** The step that the text began as, and the command that it was typed with. */
  editing?: { step: string; command: string };
  /** What the user was writing when something else was put in the box. */
  setAside?: string;
}

/** What is in an investigation's message box. */
export class Draft {
  readonly #state: Signal<DraftState>;
  /** The text that was last put in the box, which is not worth setting aside. */
  #offered?: string;

  readonly text = computed(() => this.#state.value.text);
  /** The command of the step that the text began as. */
  readonly editing = computed(() => this.#state.value.editing?.command);
  /** The step that the text would replace. One that has become something else is a new message. */
  readonly replaces = computed(() => {
    const { text, editing } = this.#state.value;
    return commandOf(text.trim())?.name === editing?.command ? editing?.step : undefined;
  });

  constructor(
    kept: DraftState | undefined,
    private readonly keep: (state: DraftState) => void,
  ) {
    this.#state = signal(kept ?? { text: "" });
  }

  write(text: string): void {
    this.#change(text ? { text } : { text, editing: undefined });
  }

  /** Puts a question or a step in the box. What the user was writing comes back once that is sent. */
  offer(text: string, step?: string): void {
    const command = commandOf(text)?.name;
    const { text: old, setAside } = this.#state.value;
    this.#change({
      text,
      editing: step && command ? { step, command } : undefined,
      setAside: setAside || (old === this.#offered ? "" : old),
    });
    this.#offered = text;
  }

  /** Adds text from a page to the question that is being written. It never becomes a step, or part of one. */
  quote(selection: string): void {
    const text = selection.trim().replace(/^\/.*/s, "“$&”");
    const old = this.text.value.trimEnd();
    if (old.trimStart().startsWith("/")) this.offer(text);
    else this.write(old ? `${old}\n\n${text}` : text);
  }

  /** Makes an edited step a new one. */
  detach(): void {
    this.#change({ editing: undefined });
  }

  /** Takes a message out of the box, unless the user has written on since. */
  sent(message: string): void {
    const { text, setAside = "" } = this.#state.value;
    this.#change({ text: text === message ? setAside : text, editing: undefined, setAside: undefined });
    this.#offered = undefined;
  }

  /** Keeps it again, when its investigation has a new id. */
  save(): void {
    this.keep(this.#state.value);
  }

  #change(change: Partial<DraftState>): void {
    this.#state.value = { ...this.#state.value, ...change };
    this.save();
  }
}
