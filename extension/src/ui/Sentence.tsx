/** A message from the connector, which puts commands in backticks. Nothing else in it has a meaning. */
export function Sentence({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]+)`/).map((piece, at) => (at % 2 ? <code>{piece}</code> : piece))}</>;
}
