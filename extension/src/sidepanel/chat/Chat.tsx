import { IconButton } from "../../ui/Button";
import { Trouble } from "../Trouble";
import type { Tab } from "../tab";
import { Transcript } from "../thread/Transcript";
import type { Workspace } from "../workspace";
import { Composer } from "./Composer";
import { useFollow } from "./follow";
import { Total } from "./Privacy";
import { Welcome } from "./Welcome";
import "./chat.css";

export function Chat({ tab, workspace }: { tab: Tab; workspace: Workspace }) {
  const link = tab.link.value;
  const failure = tab.failure.value;
  const { scroller, away, jump } = useFollow(tab);
  return (
    <>
      <div class="chat">
        <div class="screen" ref={scroller}>
          <div class="column">
            {!link && <Welcome tab={tab} workspace={workspace} />}
            <div class="log" role="log" aria-label="Conversation" aria-busy={tab.busy.value}>
              {link && <Transcript link={link} tab={tab} workspace={workspace} />}
            </div>
          </div>
        </div>
        {away && <IconButton look="jump" icon="down" label="Jump to the end" onClick={jump} />}
      </div>
      <div class="column dock">
        {failure && <Trouble failure={failure} workspace={workspace} />}
        <Composer tab={tab} hasModel={Boolean(workspace.session.value.model)} />
        <Total tab={tab} />
      </div>
    </>
  );
}
