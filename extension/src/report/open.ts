/** Opens a tab in which an investigation becomes a report. */
export function openReportEditor(investigationId: string): void {
  openPage({ investigation: investigationId });
}

/** Opens a tab that runs a report. */
export function openReport(id: string): void {
  openPage({ id });
}

export function openNewReport(): void {
  openPage({ new: "" });
}

/** Opens a report's editor, with the figures that some references cite added to it. */
export function openAddition(id: string, from: string, references: string[]): void {
  openPage([["id", id], ["from", from], ...references.map((reference) => ["add", reference])]);
}

function openPage(query: Record<string, string> | string[][]): void {
  void chrome.tabs.create({ url: `report.html?${new URLSearchParams(query)}` });
}
