import "../../ui/theme.css";
import { render } from "preact";
import { Connector } from "../../connector/client";
import { requireConnection } from "../../connector/pairing";
import type { KeptPage } from "../../connector/protocol.gen";
import { Logo } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { SignInAgain } from "../../ui/SignInAgain";
import { useLoaded } from "../../ui/task";
import { KeptClient } from "./client";
import "./kept.css";

async function load(): Promise<KeptPage> {
  const client = new KeptClient(new Connector(await requireConnection()));
  const kept = await client.page(new URLSearchParams(location.search).get("id") ?? "");
  document.title = `${kept.run.title} – Kept run – Reckon`;
  return kept;
}

/** The page came from a colleague's browser. Its frame allows nothing, and it cannot cover the byline. */
function Kept() {
  const { value, error } = useLoaded(load, []);
  return (
    <main class="kept">
      <header class="row">
        <Logo size={24} />
        <div>
          <h1>{value?.run.byline ?? (error ? "This kept run cannot be opened" : "Opening the kept run…")}</h1>
          {value && <p class="caption">It is as it was shown then. Today's figures may differ.</p>}
        </div>
      </header>
      {error && <Notice tone="warning">{error}</Notice>}
      {value && <iframe title={value.run.title} sandbox="" srcdoc={value.page} />}
    </main>
  );
}

render(
  <>
    <Kept />
    <SignInAgain />
  </>,
  document.body,
);
