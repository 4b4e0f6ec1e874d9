const minCellRows = 3;
const minTextRows = 10;
const rowsToJudgeBy = 50;

/** Whether pasted text looks like a spreadsheet's cells, or a long stretch of CSV. It only decides whether the user is asked. */
export function looksLikeTable(text: string): boolean {
  const lines = text
    .slice(0, 100_000)
    .replace(/"[^"]*"/g, "cell")
    .split(/\r\n?|\n/)
    .filter((line) => line.trim())
    .slice(0, rowsToJudgeBy);
  const most = (test: (line: string) => boolean) => lines.filter(test).length >= lines.length * 0.7;
  const even = (mark: string) => {
    const widthOf = (line = "") => line.trimStart().split(mark).length;
    const width = widthOf(lines[lines.length >> 1]);
    return (
      width > 1 && most((line) => widthOf(line) === width && line.indexOf(mark) < line.trimEnd().length - 1)
    );
  };
  if (lines.length >= minCellRows && even("\t")) return true;
  // One column of cells has no separator.
  return (
    lines.length >= minTextRows &&
    ([";", ",", "|"].some(even) || most((line) => /^[-\w.@]*[\d@][-\w.@]*$/.test(line)))
  );
}

export function pastedFile(text: string): File {
  return new File([text], "Pasted cells");
}
