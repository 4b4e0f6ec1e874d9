export type Path = (string | number)[];

/** Writes a path as JavaScript and references do: `s3.top[0]`. */
export function pathText(root: string, path: Path): string {
  return root + path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
}
