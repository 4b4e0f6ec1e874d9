import { useEffect, useRef } from "preact/hooks";
import { ReportList } from "../report/ReportList";
import { IconButton } from "../ui/Button";
import { Chat } from "./chat/Chat";
import { Definitions } from "./definitions/Definitions";
import { OpenTabs } from "./OpenTabs";
import type { Panel } from "./panel";
import { History, unreadBadge } from "./screens/History";
import { Status } from "./screens/Status";
import { PassingTrouble } from "./Trouble";
import "./shell.css";

const screens = [
  { view: "history", label: "History", icon: "history" },
  { view: "reports", label: "Reports", icon: "report" },
  { view: "definitions", label: "Definitions", icon: "book" },
  { view: "status", label: "Status", icon: "health" },
] as const;

/** The frame of a paired panel. Only the investigation in front is drawn; the others keep running. */
export function Shell({ panel }: { panel: Panel }) {
  const view = panel.view.value;
  const tab = panel.active.value;
  const failure = panel.failure.value;
  const screen = screens.find((candidate) => candidate.view === view);
  const title = screen?.label ?? (tab.link.value ? tab.title.value : "Reckon");
  const waiting = panel.session.value.environments.reduce((sum, { feedback = 0 }) => sum + feedback, 0);
  const badge = waiting > 0 && {
    "data-count": waiting > 9 ? "9+" : waiting,
    "aria-description": `${waiting} ${waiting === 1 ? "answer has" : "answers have"} feedback`,
  };
  const heading = useRef<HTMLHeadingElement>(null);

  useEffect(() => {
    const refresh = () => panel.refreshSession();
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, [panel]);

  // A screen reader then says where the user is. The chat puts focus in its own box.
  useEffect(() => {
    if (screen && !document.activeElement?.closest("main")) heading.current?.focus();
  }, [screen]);

  return (
    <div class="shell">
      <header>
        <div class="bar">
          {screen && <IconButton icon="back" label="Back" onClick={() => panel.show("chat")} />}
          <h1 ref={heading} class="truncate" tabIndex={-1} title={title}>
            {title}
          </h1>
          <nav aria-label="Screens">
            {screens.map((item) => (
              <IconButton
                icon={item.icon}
                label={item.label}
                {...(item.view === "history" && unreadBadge(panel))}
                aria-current={item === screen && "page"}
                {...(item.view === "definitions" && badge)}
                onClick={() => panel.show(item.view)}
              />
            ))}
          </nav>
          <IconButton icon="plus" label="New investigation" onClick={() => panel.startNew()} />
        </div>
        {panel.tabs.value.length > 1 && <OpenTabs panel={panel} />}
      </header>
      <main>
        {failure && (
          <div class="column shell-failure">
            <PassingTrouble failure={panel.failure} panel={panel} />
          </div>
        )}
        {screen ? (
          <div class="screen" key={view}>
            <div class="column">
              {view === "history" && <History panel={panel} />}
              {view === "reports" && <ReportList connector={panel.connector} />}
              {view === "definitions" && <Definitions panel={panel} />}
              {view === "status" && <Status panel={panel} />}
            </div>
          </div>
        ) : (
          <Chat key={tab} tab={tab} panel={panel} />
        )}
      </main>
    </div>
  );
}
