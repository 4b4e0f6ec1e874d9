import { leaveSelection } from "../ui/selection";

// Chrome remembers this setting and the menu. The service worker may end at any time, so it holds nothing.
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });

chrome.runtime.onInstalled.addListener(async () => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: "ask", title: "Ask Reckon about this", contexts: ["selection"] });
});

// Chrome itself passes the selected text, so Reckon needs no permission to read the page.
chrome.contextMenus.onClicked.addListener(({ selectionText = "" }, tab) => {
  function ask(windowId: number) {
    void leaveSelection(windowId, { text: selectionText });
    // Only a user's gesture may open the panel, and an await before this would lose it.
    void chrome.sidePanel.open({ windowId });
  }
  // A selection in a PDF or in the panel itself may come with no window.
  if (tab && tab.windowId >= 0) ask(tab.windowId);
  else chrome.windows.getLastFocused(({ id }) => id !== undefined && ask(id));
});
