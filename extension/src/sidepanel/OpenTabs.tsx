import { useEffect, useRef } from "preact/hooks";
import { IconButton } from "../ui/Button";
import { Icon } from "../ui/icons";
import type { Panel } from "./panel";

export function OpenTabs({ panel }: { panel: Panel }) {
  const active = panel.view.value === "chat" ? panel.active.value : undefined;
  const current = useRef<HTMLLIElement>(null);

  useEffect(() => {
    current.current?.scrollIntoView({ inline: "nearest", block: "nearest" });
  }, [active]);

  return (
    <nav class="open-tabs" aria-label="Open investigations">
      <ul>
        {panel.tabs.value.map((tab) => (
          <li key={tab} ref={tab === active ? current : undefined}>
            <button
              type="button"
              title={tab.title.value}
              aria-description={tab.place.value}
              aria-current={tab === active}
              onClick={() => (tab.shared.value ? panel.open(tab.id) : panel.show("chat", tab))}
            >
              {tab.busy.value && <Icon name="spinner" size={12} />}
              <span class="tab-names">
                <span class="truncate">{tab.title}</span>
                <small class="truncate" aria-hidden="true">
                  {tab.place}
                </small>
              </span>
              {tab.busy.value && <span class="visually-hidden">(working)</span>}
            </button>
            <IconButton
              look="quiet small"
              icon="close"
              label={`Close ${tab.title.value}`}
              onClick={() => panel.close(tab)}
            />
          </li>
        ))}
      </ul>
    </nav>
  );
}
