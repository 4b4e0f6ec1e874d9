import { useSignal } from "@preact/signals";
import type { Connector } from "../../connector/client";
import type { Sharing } from "../../connector/protocol.gen";
import { Button, CopyButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { boundTo, TextField } from "../../ui/fields";
import { Notice } from "../../ui/Notice";
import { useLoaded, useTask } from "../../ui/task";
import type { Tab } from "../tab";
import "./sharing.css";

const maxOffered = 50;

interface Props {
  tab: Tab;
  connector: Connector;
}

export function Share(props: Props) {
  const open = useSignal(false);
  const show = (value: boolean) => () => {
    open.value = value;
  };
  const count = props.tab.investigation.value?.shared_with;
  return (
    <>
      <Button look="small" icon="link" aria-haspopup="dialog" onClick={show(true)}>
        {count ? `Shared with ${count}` : "Share"}
      </Button>
      {open.value && (
        <Dialog title="Share this investigation" onClose={show(false)}>
          <Colleagues {...props} />
        </Dialog>
      )}
    </>
  );
}

function Colleagues({ tab, connector }: Props) {
  const loaded = useLoaded(() => connector.sharing(tab.id), [tab]);
  const changed = useSignal<Sharing>();
  const name = useSignal("");
  const task = useTask();
  const sharing = changed.value ?? loaded.value;
  const error = task.error ?? loaded.error;

  const eligible = sharing?.eligible ?? [];
  // A name that was picked leaves the list as it is, so that another can be picked instead.
  const search = eligible.includes(name.value) ? "" : name.value.trim().toLowerCase();
  const offered = eligible.filter((user) => user.toLowerCase().includes(search));

  const share = (user: string, shared: boolean) =>
    task.run(async () => {
      changed.value = await connector.share(tab.id, { user, shared });
      if (shared) name.value = "";
      await tab.link.value?.refresh();
    });

  function submit(event: Event) {
    event.preventDefault();
    void share(name.value.trim(), true);
  }

  return (
    <>
      <p>
        A colleague who may use <b>{tab.place}</b> can read all of it, with its figures and whatever you add
        later. They can run it with their own access, and continue in a copy.
      </p>
      <form class="share-form" onSubmit={submit}>
        <TextField
          label="Colleague"
          {...boundTo(name)}
          placeholder="Pick or type a name"
          required
          autofocus
        />
        <Button type="submit" look="primary">
          Share
        </Button>
      </form>
      {offered.length > 0 && (
        <ul class="eligible card" aria-label="Colleagues with access">
          {offered.slice(0, maxOffered).map((user) => (
            <li key={user}>
              <button
                type="button"
                class="truncate"
                aria-pressed={user === name.value}
                onClick={() => {
                  name.value = user;
                }}
              >
                {user}
              </button>
            </li>
          ))}
        </ul>
      )}
      {offered.length > maxOffered && <p class="caption">Type a name to find the others.</p>}
      {error && <Notice tone="danger">{error}</Notice>}
      {sharing?.eligible.length === 0 && sharing.with.length === 0 && (
        <p class="caption">Nobody else may use this database yet.</p>
      )}
      {sharing && sharing.with.length > 0 && (
        <>
          <ul class="colleagues card" aria-label="Shared with">
            {sharing.with.map((user) => (
              <li key={user}>
                <span class="truncate">{user}</span>
                <Button look="quiet small" aria-description={user} onClick={() => share(user, false)}>
                  Stop sharing
                </Button>
              </li>
            ))}
          </ul>
          <p class="caption">The link works only for them. A copy that they have made stays theirs.</p>
          <CopyButton look="" label="Copy link" text={() => connector.linkTo("investigations", tab.id)} />
        </>
      )}
    </>
  );
}
