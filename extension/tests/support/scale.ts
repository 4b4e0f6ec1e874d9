/** The usual case, or the larger one under `go tool task test:scale`, which runs the files that call this. */
export function atScale<T>(usual: T, large: T): T {
  return process.env.RECKON_SCALE ? large : usual;
}
