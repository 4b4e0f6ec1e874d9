import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, EditorState, type Extension, type Transaction } from "@codemirror/state";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { type Names, offersAt, syntaxOf } from "./languages";

export interface EditorProps extends Names {
  label: string;
  value: string;
  onValue: (value: string) => void;
  describedBy?: string;
  /** What Enter does. A new line then takes Shift as well. */
  onEnter?: () => void;
}

/** The classes that code.css colours, so that code looks the same read and edited. */
const colours = tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null], class: "keyword" },
  { tag: tags.string, class: "string" },
  { tag: tags.number, class: "number" },
  { tag: tags.comment, class: "comment" },
]);

const fromProps = Annotation.define<true>();

/** CodeMirror, as Reckon sets it up. */
export class Editor {
  readonly #view: EditorView;
  readonly #settings = new Compartment();
  /** Whether the last change was one key's. Names are not offered after a paste. */
  #typing = false;

  constructor(
    parent: HTMLElement,
    private readonly props: () => EditorProps,
  ) {
    const { value } = props();
    const state = EditorState.create({ doc: value, extensions: this.#extensions(parent) });
    this.#view = new EditorView({ parent, state });
    this.#view.dispatch({ selection: { anchor: state.doc.length } });
  }

  configure(): void {
    this.#view.dispatch({ effects: this.#settings.reconfigure(this.#settingsNow()) });
  }

  show(text: string): void {
    const { state } = this.#view;
    const insert = state.toText(text);
    if (insert.eq(state.doc)) return;
    const changes = { from: 0, to: state.doc.length, insert };
    this.#view.dispatch({ changes, selection: { anchor: insert.length }, annotations: fromProps.of(true) });
  }

  focus(): void {
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  #settingsNow(): Extension {
    const { label, describedBy } = this.props();
    const described = describedBy ? { "aria-describedby": describedBy } : undefined;
    return [
      syntaxOf(this.props()),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0", ...described }),
    ];
  }

  #extensions(parent: HTMLElement): Extension {
    const enter = (view: EditorView) => {
      const { onEnter } = this.props();
      closeCompletion(view);
      onEnter?.();
      return onEnter !== undefined;
    };
    const complete = (view: EditorView) =>
      (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) &&
      acceptCompletion(view);
    return [
      this.#settings.of(this.#settingsNow()),
      history(),
      closeBrackets(),
      bracketMatching(),
      syntaxHighlighting(colours),
      EditorView.lineWrapping,
      EditorState.tabSize.of(2),
      tooltips({ position: "fixed" }),
      // Code may well end in a word that starts a name, so Enter picks only what was moved to.
      autocompletion({
        selectOnOpen: false,
        icons: false,
        interactionDelay: 0,
        override: [(at) => (at.explicit || this.#typing ? offersAt(at, this.props()) : null)],
      }),
      keymap.of([
        { key: "Tab", run: complete },
        { key: "Enter", run: enter },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      // A disabled fieldset stops only the browser's own controls.
      EditorState.changeFilter.of((change) => isFromProps(change) || !parent.closest("fieldset:disabled")),
      EditorView.updateListener.of(({ docChanged, changes, state, transactions }) => {
        if (!docChanged) return;
        changes.iterChanges((_from, _to, start, end) => {
          this.#typing = end - start <= 1;
        });
        if (!transactions.some(isFromProps)) this.props().onValue(state.doc.toString());
      }),
    ];
  }
}

function isFromProps(change: Transaction): boolean {
  return change.annotation(fromProps) === true;
}
