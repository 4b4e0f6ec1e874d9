import { useSignal } from "@preact/signals";
import type { Catalog } from "../../connector/catalog";
import { MaxTitleLength } from "../../connector/protocol.gen";
import { Icon } from "../../ui/icons";
import { counted, formatCount, spoken } from "../../values/words";
import type { Panel } from "../panel";
import type { Tab } from "../tab";
import { MeasureForm } from "./MeasureForm";
import { useCatalog } from "./useCatalog";
import "./metrics.css";

const firstCount = 6;
const moreCount = 50;

/** An environment's approved metrics, any of which can be shown with no model. With none, it is absent. */
export function Metrics({ environment, tab, panel }: { environment: string; tab: Tab; panel: Panel }) {
  const { value: catalog, error } = useCatalog(panel, environment);
  if (!error && !catalog?.metrics.length) return null;
  const address = tab.addresses.value.find((name) => name === environment);
  const title = address ? `Approved metrics in ${address}` : "Approved metrics";
  return (
    <section class="metrics">
      <h3>{title}</h3>
      {catalog ? (
        <MetricList catalog={catalog} title={title} address={address} tab={tab} />
      ) : (
        <p class="caption">{error}</p>
      )}
    </section>
  );
}

interface Props {
  catalog: Catalog;
  title: string;
  address?: string;
  tab: Tab;
}

function MetricList({ catalog, title, address, tab }: Props) {
  const search = useSignal("");
  const limit = useSignal(firstCount);
  const picked = useSignal<string>();
  const words = search.value.toLowerCase().split(/[\s_]+/);
  const hasWords = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const found = catalog.metrics
    .filter(({ name, text }) => hasWords(`${name} ${text}`))
    .sort((a, b) => Number(hasWords(b.name)) - Number(hasWords(a.name)));
  const shown = found.slice(0, limit.value);
  const isLong = catalog.metrics.length > firstCount;
  return (
    <>
      {isLong && (
        <search class="search" aria-label={title}>
          <Icon name="search" />
          <input
            type="search"
            aria-label="Search metrics"
            placeholder="Search metrics"
            maxLength={MaxTitleLength}
            value={search}
            onInput={({ currentTarget }) => {
              search.value = currentTarget.value;
              limit.value = firstCount;
            }}
          />
        </search>
      )}
      {shown.length > 0 && (
        <ul class="card" aria-label={title}>
          {shown.map(({ name, text }) => (
            <li key={name}>
              <button
                type="button"
                class="metric"
                aria-expanded={picked.value === name}
                onClick={() => {
                  picked.value = picked.value === name ? undefined : name;
                }}
              >
                <Icon name="next" size={12} />
                <b>{spoken(name)}</b> <span class="caption">{text}</span>
              </button>
              {picked.value === name && (
                <MeasureForm metric={name} catalog={catalog} address={address} tab={tab} />
              )}
            </li>
          ))}
        </ul>
      )}
      {isLong && (
        <p class="caption">
          <span aria-live="polite">
            {found.length > shown.length && `${formatCount(shown.length)} of `}
            {found.length > 0 ? counted(found.length, "metric") : "No metric matches"}
          </span>
          {found.length > shown.length && (
            <button
              type="button"
              class="text-button"
              onClick={() => {
                limit.value += moreCount;
              }}
            >
              Show more metrics
            </button>
          )}
        </p>
      )}
    </>
  );
}
