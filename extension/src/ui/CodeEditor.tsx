import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Editor, EditorProps } from "./code/editor";
import type { FieldProps } from "./fields";
import { useLoaded } from "./task";
import "./code.css";

/** A code editor under its label. For SQL, take `schema` from `useSQLNames`. */
export function CodeField({ hint, ...editor }: Omit<Props, "describedBy"> & { hint?: string }) {
  const id = useId();
  return (
    <div class="field">
      <span aria-hidden="true">{editor.label}</span>
      <CodeEditor {...editor} describedBy={hint ? id : undefined} />
      {hint && <small id={id}>{hint}</small>}
    </div>
  );
}

interface Props extends EditorProps, FieldProps<string> {
  /** It takes the focus when it appears, and whenever this changes. */
  focusRequest?: number;
}

/** Edits SQL or a snippet. Tab completes a name if any is offered, and otherwise leaves, as in any field. */
export function CodeEditor(props: Props) {
  const { label, value, language, schema, describedBy, focusRequest } = props;
  const box = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(undefined);
  const latest = useRef(props);
  latest.current = props;
  // CodeMirror is larger than the rest of a page, and most visits edit no code.
  const { value: loaded, error } = useLoaded(() => import("./code/editor"), []);

  useLayoutEffect(() => {
    if (loaded && box.current) editor.current = new loaded.Editor(box.current, () => latest.current);
    return () => editor.current?.destroy();
  }, [loaded]);
  useLayoutEffect(() => editor.current?.configure(), [label, language, schema?.engine, describedBy]);
  useLayoutEffect(() => editor.current?.show(value), [value]);
  useLayoutEffect(() => {
    if (focusRequest !== undefined) editor.current?.focus();
  }, [loaded, focusRequest]);

  return (
    <div ref={box} class="code code-editor">
      {error && <p role="alert">The editor did not load. Open this page again.</p>}
    </div>
  );
}
