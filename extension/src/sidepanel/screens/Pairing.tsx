import { useSignal } from "@preact/signals";
import { connectorOrigin } from "../../connector/address";
import { pair } from "../../connector/client";
import { allowConnector, saveConnection } from "../../connector/pairing";
import { signIn, waysIn } from "../../connector/sign-in";
import { Button } from "../../ui/Button";
import { boundTo, TextField } from "../../ui/fields";
import { Logo } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { useLoaded, useTask } from "../../ui/task";
import type { Unpaired } from "../access";
import { lastAddress } from "../memory";
import "./door.css";

async function pairWith(address: string, code: string): Promise<void> {
  const origin = connectorOrigin(address);
  await allowConnector(origin, "Pair");
  await saveConnection(await pair(origin, code));
}

export function Pairing({ managed, previous, onCancel }: Unpaired & { onCancel: () => void }) {
  const known = managed ?? lastAddress();
  const address = useSignal(known ?? "http://127.0.0.1:7411");
  const code = useSignal("");
  const task = useTask();
  const pressed = useSignal<"Pair" | "Sign in">();
  // An address is not asked while it is being typed, so both ways are offered for a new one.
  const asked = useLoaded(async () => (known ? waysIn(connectorOrigin(known)) : undefined), [known]);
  const ways = address.value === known ? asked.value : undefined;
  const [takesCodes, takesSignIn] = [ways?.codes ?? true, !ways || Boolean(ways.provider)];
  const signInFirst = Boolean(ways?.provider);

  function enter(button: "Pair" | "Sign in") {
    void task.run(async () => {
      pressed.value = button;
      await (button === "Pair"
        ? pairWith(address.value, code.value)
        : signIn(connectorOrigin(address.value)));
    });
  }

  function submit(event: Event) {
    event.preventDefault();
    enter(takesCodes ? "Pair" : "Sign in");
  }

  const spinner = (button: "Pair" | "Sign in") =>
    task.busy && pressed.value === button ? "spinner" : undefined;
  const or = takesCodes && takesSignIn && <p class="door-or muted">or</p>;
  const signInButton = takesSignIn && (
    <Button
      look={signInFirst ? "primary" : undefined}
      icon={spinner("Sign in")}
      onClick={() => enter("Sign in")}
    >
      Sign in
    </Button>
  );
  return (
    <main class="door">
      <Logo size={44} />
      <h1>Welcome to Reckon</h1>
      <p class="muted">
        Ask your database a question and get a computed answer. The model reads a sample; the full rows stay
        with you.
      </p>
      {previous?.revoked && (
        <Notice tone="warning">
          {previous.signedIn || !takesCodes
            ? "Your access here has ended. Sign in to carry on; your work is kept."
            : "This browser's pairing has ended or was revoked. Pair it again with a new code."}
        </Notice>
      )}
      <form class="stack card" onSubmit={submit}>
        <TextField label="Connector address" {...boundTo(address)} readOnly={Boolean(managed)} required>
          {managed && "Set by your organisation."}
        </TextField>
        {signInFirst && signInButton}
        {signInFirst && or}
        {takesCodes && (
          <>
            <TextField label="Pairing code" {...boundTo(code)} required autofocus>
              Run <code>reckon pair</code>, or ask whoever looks after the connector. A code works once.
            </TextField>
            <Button type="submit" look={signInFirst ? undefined : "primary"} icon={spinner("Pair")}>
              Pair
            </Button>
          </>
        )}
        {!signInFirst && or}
        {!signInFirst && signInButton}
        {task.error && <Notice tone="danger">{task.error}</Notice>}
        {previous && !previous.revoked && (
          <Button look="quiet" onClick={onCancel}>
            Cancel
          </Button>
        )}
      </form>
    </main>
  );
}
