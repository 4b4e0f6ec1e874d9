import { Button } from "../../ui/Button";
import type { Tab } from "../tab";
import "./sharing.css";

/** Stands in place of the message box in a colleague's investigation. */
export function SharedBar({ tab, owner }: { tab: Tab; owner: string }) {
  return (
    <section class="shared-bar card" aria-label="Shared investigation">
      <p>
        <b>Shared by {owner}</b> <span class="caption">· {tab.place}</span>
      </p>
      <p class="caption">
        Run brings its figures, tables and charts up to date. To ask more, continue in a copy.
      </p>
      <div class="row">
        {tab.busy.value ? (
          <Button icon="stop" onClick={({ detail }) => detail > 1 || tab.stop()}>
            Stop
          </Button>
        ) : (
          <Button icon="play" onClick={({ detail }) => detail > 1 || tab.recompute()}>
            Run
          </Button>
        )}
        <Button look="primary" icon="copy" disabled={tab.busy.value} onClick={() => tab.continueInCopy()}>
          Continue in a copy
        </Button>
      </div>
    </section>
  );
}
