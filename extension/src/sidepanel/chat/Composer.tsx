import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../../ui/Button";
import { CodeEditor } from "../../ui/CodeEditor";
import { completeSQL } from "../../ui/code/complete";
import { useSQLNames } from "../../ui/code/schemas";
import { completeMeasure } from "../metrics/complete";
import { useCatalog } from "../metrics/useCatalog";
import type { Panel } from "../panel";
import type { Tab } from "../tab";
import { Attach, type Offer, offersIn } from "./Attach";
import { CommandHint, Editing, Menu, type Option, optionId } from "./Commands";
import { PrivacyButton } from "./Privacy";
import { addressOf, commandOf, completions } from "./typed";
import "./composer.css";

/** The steps that are edited as code. */
const languages: Record<string, "sql" | "js"> = { "/sql": "sql", "/js": "js" };

export function Composer({ tab, panel }: { tab: Tab; panel: Panel }) {
  const box = useRef<HTMLTextAreaElement>(null);
  /** How far the arrow keys have moved through the menu, if they have. */
  const moved = useSignal<number>();
  /** The text and the caret as typing left them. Names are offered only while that holds. */
  const typed = useSignal<{ text: string; caret: number }>();
  const offers = useSignal<Offer[]>([]);
  const draft = tab.draft.text.value;
  const command = commandOf(draft);
  const replaces = tab.draft.replaces.value;
  const language = languages[tab.draft.editing.value ?? ""];
  const source = tab.sources.value.find(
    ({ environment }) => environment === (addressOf(draft) ?? environment),
  );
  const schema = useSQLNames(
    panel.connector,
    command?.name === "/sql" && !tab.typingKey.value ? source : undefined,
  );
  const catalog = useCatalog(panel, command?.name === "/measure" ? source?.environment : undefined).value;

  const commands = completions(draft, tab.addresses.value).map(({ name, purpose }) => ({
    name,
    detail: purpose,
    choose: () => write(`${name} `),
  }));
  const options = (schema || catalog) && typed.value?.text === draft ? namesAt(typed.value.caret) : commands;
  const current = (((moved.value ?? 0) % options.length) + options.length) % options.length;
  const option = options[current];

  useLayoutEffect(() => box.current?.focus(), [tab.focusRequests.value, language]);

  function namesAt(caret: number): Option[] {
    const found = schema
      ? completeSQL(draft, caret, schema)
      : catalog && completeMeasure(draft, caret, catalog);
    return (found ?? []).map(({ name, detail, from }) => ({
      name,
      detail,
      choose() {
        box.current?.setRangeText(name, from, caret, "end");
        write(box.current?.value ?? draft);
      },
    }));
  }

  function write(text: string, caret?: number) {
    tab.draft.write(text);
    moved.value = undefined;
    typed.value = caret === undefined ? undefined : { text, caret };
  }

  function paste(event: ClipboardEvent) {
    // Code is often indented with tabs.
    if (command) return;
    offers.value = offersIn(event.clipboardData, (text) => {
      box.current?.setRangeText(text, box.current.selectionStart, box.current.selectionEnd, "end");
      write(box.current?.value ?? text);
    });
    if (offers.value.length > 0) event.preventDefault();
  }

  function stopCompleting() {
    typed.value = undefined;
  }

  function send() {
    stopCompleting();
    if (draft.trim()) void tab.send();
  }

  /** Does what a key means here, and says whether it meant anything. */
  function press({ key, shiftKey, isComposing }: KeyboardEvent): boolean {
    if (shiftKey || isComposing) return false;
    const last = key === "ArrowUp" && !draft && tab.lastMessage();
    // A query may well end in a word that starts a name, so there Enter picks only what was moved to.
    const picks = key === "Tab" || (key === "Enter" && (options === commands || moved.value !== undefined));
    if (last) write(last);
    else if (option && picks) option.choose();
    else if (key === "Enter") send();
    else if (option && key === "ArrowDown") moved.value = current + 1;
    else if (option && key === "ArrowUp") moved.value = current - 1;
    else if (option && key === "Escape") write(options === commands ? "" : draft);
    else {
      stopCompleting();
      return false;
    }
    return true;
  }

  // Send and Stop take each other's place, so the second click of a double click is not meant.
  const once = (action: () => unknown) => (click: MouseEvent) => {
    if (click.detail <= 1) action();
    tab.focus();
  };

  return (
    <div class="composer">
      {option && !language && (
        <Menu
          label={options === commands ? "Steps that you can type" : "Names that fit"}
          options={options}
          current={current}
        />
      )}
      {command &&
        (replaces ? <Editing step={replaces} tab={tab} /> : <CommandHint command={command} tab={tab} />)}
      {language ? (
        <CodeEditor
          label="Message"
          language={language}
          schema={schema}
          datasets={tab.link.value?.thread.value.datasets}
          describedBy={command && "command-hint"}
          focusRequest={tab.focusRequests.value}
          value={draft}
          onValue={write}
          onEnter={send}
        />
      ) : (
        <textarea
          ref={box}
          class={draft.startsWith("/") ? "typed" : undefined}
          aria-label="Message"
          // Otherwise Chrome writes what is in the box to the profile, to restore it.
          autocomplete="off"
          aria-autocomplete="list"
          aria-controls={option && "options"}
          aria-activedescendant={option && optionId(current)}
          aria-describedby={command && "command-hint"}
          placeholder={
            panel.session.value.model ? "Ask a question, or type / for a step" : "Type / to run a step"
          }
          spellcheck={!draft.startsWith("/")}
          rows={1}
          value={draft}
          onInput={({ currentTarget }) => write(currentTarget.value, currentTarget.selectionEnd)}
          onPaste={paste}
          onPointerDown={stopCompleting}
          onBlur={stopCompleting}
          onKeyDown={(event) => press(event) && event.preventDefault()}
        />
      )}
      <div class="composer-actions">
        <Button
          look="quiet small square slash"
          aria-label="Type a step"
          title="Type a step"
          disabled={draft !== ""}
          onClick={once(() => write("/"))}
        >
          /
        </Button>

        <Attach tab={tab} offers={offers} datasetBytes={panel.session.value.dataset_bytes} />
        <PrivacyButton tab={tab} />
        {tab.unfinished.value ? (
          <Button key="stop" look="small" icon="stop" onClick={once(() => tab.stop())}>
            Stop
          </Button>
        ) : (
          <Button key="send" look="small primary" icon="up" disabled={!draft.trim()} onClick={once(send)}>
            Send
          </Button>
        )}
      </div>
    </div>
  );
}
