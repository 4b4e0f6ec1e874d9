/** Opens a tab in which an investigation becomes a report. */
export function openReportEditor(investigationId: string): void {
  openPage({ investigation: investigationId });
}

/** Opens a tab that runs a report. */
export function openReport(id: string): void {
  openPage({ id });
}

function openPage(query: Record<string, string>): void {
  void chrome.tabs.create({ url: `report.html?${new URLSearchParams(query)}` });
}
