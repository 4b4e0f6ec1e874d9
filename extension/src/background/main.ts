// Chrome remembers this setting. Nothing else depends on the service worker, which may end at any time.
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
