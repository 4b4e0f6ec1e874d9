import { useEffect } from "preact/hooks";
import type { Failure } from "../../connector/error";
import { ReadersPath } from "../../connector/protocol.gen";
import { Button, CopyButton } from "../../ui/Button";
import { Icon, Logo } from "../../ui/icons";
import { Sentence } from "../../ui/Sentence";
import { useTask } from "../../ui/task";
import type { Access } from "../access";
import { diagnostics } from "../diagnostics";
import "./door.css";

const retryMS = 3000;

const headings: Partial<Record<Failure["code"], string>> = {
  unreachable: "The connector is not answering",
  version_mismatch: "An update is needed",
};

interface Props {
  address: string;
  failure: Failure;
  access: Access;
}

/** Paired, but with a connector that cannot be used now. It keeps trying, so a restart needs no click. */
export function Blocked({ address, failure, access }: Props) {
  const retry = useTask();
  const forReader = failure.code === "reader";

  useEffect(() => {
    if (forReader) return;
    const timer = setTimeout(() => access.load(), retryMS);
    return () => clearTimeout(timer);
  }, [failure]);

  if (forReader) {
    return (
      <main class="door">
        <Logo size={44} />
        <h1>Your reports are on the web</h1>
        <p role="alert">{failure.message}</p>
        <a class="button primary" href={address + ReadersPath} target="_blank" rel="noreferrer">
          Open reports
        </a>
        <button type="button" class="text-button" onClick={() => access.pairAgain(false)}>
          Use another account or connector
        </button>
      </main>
    );
  }
  return (
    <main class="door">
      <span class="door-mark">
        <Icon name="warning" size={22} />
      </span>
      <h1>{headings[failure.code] ?? "The connector has a problem"}</h1>
      <p role="alert">
        <Sentence text={failure.message} />
      </p>
      <p class="muted">
        {failure.code === "version_mismatch" ? (
          <>
            <code>reckon extension DIR</code> writes the extension that matches a connector.
          </>
        ) : (
          <>
            On the connector's computer, <code>reckon health</code> names the cause.
          </>
        )}{" "}
        If someone else looks after it, send them the diagnostics.
      </p>
      <div class="row">
        <Button
          look="primary"
          icon={retry.busy ? "spinner" : "refresh"}
          onClick={() => retry.run(() => access.load())}
        >
          Try again
        </Button>
        <CopyButton look="" label="Copy diagnostics" text={() => diagnostics({ address, failure })} />
      </div>
      <button type="button" class="text-button" onClick={() => access.pairAgain(false)}>
        Use another connector
      </button>
    </main>
  );
}
