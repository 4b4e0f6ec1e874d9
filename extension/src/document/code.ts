/** Citations of the application's code. The connector's reference/code.go reads them too, by protocol/testdata/citations.json. */
import type { Step } from "../connector/protocol.gen";
import type { Content } from "./document";
import type { Citation } from "./resolve";

const placePattern = /^(.+):([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?$/s;

/** What `{{s2["app/order.rb:14-20"]}}` shows. It is a source only if the step read every one of those lines. */
export function citedCode({ path, format, error }: Citation, step: Step): Content {
  const place = path.length === 1 && !format && !error && placePattern.exec(String(path[0]));
  if (!place) return { kind: "broken", reason: "code is cited by its file and lines" };
  const [text, file] = place;
  const [first, last] = [Number(place[2]), Number(place[3] ?? place[2])];
  const excerpt = step.excerpts?.find(
    (read) =>
      read.path === file && read.first <= first && first <= last && last < read.first + read.lines.length,
  );
  return excerpt
    ? { kind: "text", text, value: text, code: { excerpt, first, last } }
    : { kind: "broken", reason: `step ${step.id} did not read those lines` };
}
