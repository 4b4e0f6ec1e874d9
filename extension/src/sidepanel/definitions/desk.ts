import { computed, type Signal, signal } from "@preact/signals";
import type { Memory } from "../memory";
import type { Form } from "./form";

/** The forms that are being written. They outlast the panel, and one that is opened over another gives way to it again. */
export class Desk {
  readonly #forms: Signal<Form[]>;
  readonly top = computed(() => this.#forms.value.at(-1));

  constructor(private readonly memory: Memory) {
    this.#forms = signal(memory.kept.forms ?? []);
  }

  open(form: Form): void {
    this.#keep([...this.#forms.value.filter(({ touched }) => touched), form]);
  }

  change(change: Partial<Form>): void {
    const form = this.top.value;
    if (form) this.#keep(this.#forms.value.with(-1, { ...form, touched: true, ...change }));
  }

  close(): void {
    this.#keep(this.#forms.value.slice(0, -1));
  }

  #keep(forms: Form[]): void {
    this.#forms.value = forms;
    this.memory.keep({ forms });
  }
}
