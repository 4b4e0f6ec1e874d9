import { useSignal } from "@preact/signals";
import { Connector } from "../../connector/client";
import { failureOf } from "../../connector/error";
import { forgetConnection } from "../../connector/pairing";
import { latestToken } from "../../connector/renewal";
import { forgetAccount } from "../../connector/sign-in";
import { Button, CopyButton } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { useLoaded } from "../../ui/task";
import { diagnostics } from "../diagnostics";
import type { Panel } from "../panel";
import { Trouble } from "../Trouble";
import { HealthReport } from "./HealthReport";
import "./status.css";

export function Status({ panel }: { panel: Panel }) {
  const { connector } = panel;
  const { address, signIn } = connector.connection;
  const session = panel.session.value;
  const checks = useSignal(0);
  const unpairing = useSignal(false);
  const { value, loading } = useLoaded(
    () =>
      connector.health().then(
        (health) => ({ health, failure: undefined }),
        (error) => ({ health: undefined, failure: failureOf(error) }),
      ),
    [checks.value],
  );
  const askToUnpair = (asking: boolean) => () => {
    unpairing.value = asking;
  };

  async function unpair() {
    // First, in case the panel closes while the connector is being told.
    if (signIn) forgetAccount();
    // The token goes from this browser even when the connector cannot be told, and waits for no new sign-in.
    await Promise.allSettled([
      new Connector({ address, token: latestToken(connector.connection) ?? "" }).unpair(),
    ]);
    await forgetConnection();
  }

  const leave = signIn ? "Sign out" : "Unpair";
  const facts = {
    Connector: address,
    [signIn ? "Signed in as" : "Paired as"]: session.user,
    Model: session.model ?? "None",
    Versions: `Connector ${session.version}, extension ${chrome.runtime.getManifest().version}`,
  };
  return (
    <div class="stack">
      <dl class="facts card">
        {Object.entries(facts).map(([name, fact]) => (
          <div>
            <dt>{name}</dt>
            <dd>{fact}</dd>
          </div>
        ))}
      </dl>
      <div class="row">
        <CopyButton
          look="small"
          label="Copy diagnostics"
          text={() => diagnostics({ address, session, ...value })}
        />
        <Button look="small" icon="expand" onClick={() => chrome.tabs.create({ url: location.href })}>
          Open in a tab
        </Button>
        <Button look="small" onClick={askToUnpair(true)}>
          {leave}
        </Button>
      </div>
      <div class="status-heading">
        <h2>Health</h2>
        <Button
          look="quiet small"
          icon={loading ? "spinner" : "refresh"}
          onClick={() => loading || checks.value++}
        >
          {loading ? "Checking…" : "Check again"}
        </Button>
      </div>
      {value?.failure && <Trouble failure={value.failure} panel={panel} onBack={() => checks.value++} />}
      {value?.health && <HealthReport health={value.health} />}
      {unpairing.value && (
        <Confirm
          title={signIn ? "Sign out of Reckon?" : "Unpair this browser?"}
          verb={leave}
          action={unpair}
          onClose={askToUnpair(false)}
        >
          {signIn
            ? "You stay signed in to your company's account, and can choose another next time."
            : "You will need a new code to use Reckon here again."}{" "}
          Your investigations and reports stay on the connector.
        </Confirm>
      )}
    </div>
  );
}
