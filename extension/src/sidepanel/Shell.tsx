import { useEffect, useRef } from "preact/hooks";
import { ReportList } from "../report/ReportList";
import { IconButton } from "../ui/Button";
import { Chat } from "./chat/Chat";
import { OpenTabs } from "./OpenTabs";
import { History } from "./screens/History";
import { Status } from "./screens/Status";
import { Trouble } from "./Trouble";
import type { Workspace } from "./workspace";
import "./shell.css";

const screens = [
  { view: "history", label: "History", icon: "history" },
  { view: "reports", label: "Reports", icon: "report" },
  { view: "status", label: "Status", icon: "health" },
] as const;

/** The frame of a paired panel. Only the investigation in front is drawn; the others keep running. */
export function Shell({ workspace }: { workspace: Workspace }) {
  const view = workspace.view.value;
  const tab = workspace.active.value;
  const failure = workspace.failure.value;
  const screen = screens.find((candidate) => candidate.view === view);
  const title = screen?.label ?? (tab.link.value ? tab.title.value : "Reckon");
  const heading = useRef<HTMLHeadingElement>(null);

  useEffect(() => {
    const refresh = () => workspace.refreshSession();
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, [workspace]);

  // A screen reader then says where the user is. The chat puts focus in its own box.
  useEffect(() => {
    if (screen && !document.activeElement?.closest("main")) heading.current?.focus();
  }, [screen]);

  return (
    <div class="shell">
      <header>
        <div class="bar">
          {screen && <IconButton icon="back" label="Back" onClick={() => workspace.show("chat")} />}
          <h1 ref={heading} class="truncate" tabIndex={-1} title={title}>
            {title}
          </h1>
          <nav aria-label="Screens">
            {screens.map((item) => (
              <IconButton
                icon={item.icon}
                label={item.label}
                aria-current={item === screen && "page"}
                onClick={() => workspace.show(item.view)}
              />
            ))}
          </nav>
          <IconButton icon="plus" label="New investigation" onClick={() => workspace.startNew()} />
        </div>
        {workspace.tabs.value.length > 1 && <OpenTabs workspace={workspace} />}
      </header>
      <main>
        {failure && (
          <div class="column shell-failure">
            <Trouble failure={failure} workspace={workspace} />
          </div>
        )}
        {screen ? (
          <div class="screen" key={view}>
            <div class="column">
              {view === "history" && <History workspace={workspace} />}
              {view === "reports" && <ReportList connector={workspace.connector} />}
              {view === "status" && <Status workspace={workspace} />}
            </div>
          </div>
        ) : (
          <Chat key={tab} tab={tab} workspace={workspace} />
        )}
      </main>
    </div>
  );
}
