import { RememberCommand } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import type { Tab } from "../tab";

/** Row text can steer a model, so an offer only fills the message box. Its references stay unfilled, and send no value. */
export function Offers({ offers, tab }: { offers: string[]; tab: Tab }) {
  if (tab.shared.value) return null;
  return (
    <>
      {offers.map((offer) => (
        <Notice tone="info">
          <p>Keep this for later questions? “{offer}”</p>
          <Button look="small" icon="book" onClick={() => tab.edit(`${RememberCommand} ${offer}`)}>
            Remember this
          </Button>
        </Notice>
      ))}
    </>
  );
}
