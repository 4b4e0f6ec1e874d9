const circle = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

/** Outlines on a 16 by 16 grid. */
const paths = {
  alert: `${circle}M8 4.75v3.75M8 11v.1`,
  approved: `${circle}M5.4 8.2l1.8 1.7l3.4-3.7`,
  back: "M13 8H3M7 4L3 8l4 4",
  beside: "M2.25 3.5h4.75v9H2.25zM9 3.5h4.75v9H9z",
  book: "M8 4.25C6.5 3 4.25 2.75 2 3v9.25c2.25-.25 4.5 0 6 1.25c1.5-1.25 3.75-1.5 6-1.25V3c-2.25-.25-4.5 0-6 1.25v9.25",
  check: "M3.25 8.5l3.25 3l6.25-7",
  clip: "M13.25 7.5l-5.1 5.1a3.18 3.18 0 0 1-4.5-4.5l5.3-5.3a2.12 2.12 0 0 1 3 3l-5.2 5.2a1.06 1.06 0 0 1-1.5-1.5l4.6-4.6",
  close: "M4 4l8 8M12 4l-8 8",
  code: "M5.25 4.5L1.75 8l3.5 3.5M10.75 4.5l3.5 3.5l-3.5 3.5",
  copy: "M6.75 5.75h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-6a1 1 0 0 1-1-1v-6a1 1 0 0 1 1-1M3.25 10.25a1 1 0 0 1-1-1v-6a1 1 0 0 1 1-1h6a1 1 0 0 1 1 1",
  database: "M2.75 4c0-3 10.5-3 10.5 0s-10.5 3-10.5 0v8c0 3 10.5 3 10.5 0V4M2.75 8c0 3 10.5 3 10.5 0",
  down: "M8 3v10M4 9l4 4l4-4",
  download: "M8 2.25v8M4.75 7L8 10.25L11.25 7M2.75 13.5h10.5",
  edit: "M2.5 13.5l.75-3.25l7.75-7.75l2.5 2.5l-7.75 7.75zM9.5 4L12 6.5",
  expand: "M9.5 2.5h4v4M13.5 2.5L9 7M6.5 13.5h-4v-4M2.5 13.5L7 9",
  health: "M1.5 8h3l2-5l3 10l2-5h3",
  history: `${circle}M8 4.75V8l2.25 1.5`,
  info: `${circle}M8 7.5v3.75M8 5v.1`,
  keep: "M4 2.25h8v11.5l-4-3l-4 3z",
  link: "M6.5 9.5l3-3M7.25 4.25l1.1-1.1a3.18 3.18 0 0 1 4.5 4.5l-1.1 1.1M8.75 11.75l-1.1 1.1a3.18 3.18 0 0 1-4.5-4.5l1.1-1.1",
  more: "M2.75 8a.5.5 0 1 0 0-.01M7.5 8a.5.5 0 1 0 0-.01M12.25 8a.5.5 0 1 0 0-.01",
  next: "M6 3.5L10.5 8L6 12.5",
  play: "M4.75 3v10l8-5z",
  plus: "M8 3v10M3 8h10",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  print: "M4.25 5.75v-3.5h7.5v3.5M4.25 11.5h-2V5.75h11.5v5.75h-2M4.25 9.25h7.5v4.5h-7.5z",
  refresh: "M13.25 9A5.4 5.4 0 1 1 12.5 5M13 2v3.5H9.5",
  report: "M3.25 1.75h6l3.5 3.5v9h-9.5zM5.75 8.25h4.5M5.75 11h4.5M9 2v3.5h3.5",
  right:
    "M5 7l2.5-5c1.25 0 2 1 1.75 2.25L8.9 6.25h3.85c.9 0 1.5.75 1.3 1.6l-1 4.6c-.15.65-.65 1.05-1.3 1.05H2V7zv6.5",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5l3 3",
  shield: "M8 1.75l5.25 2v4c0 3.25-2.25 5.5-5.25 6.5c-3-1-5.25-3.25-5.25-6.5v-4zM5.75 8l1.6 1.5l2.9-3.25",
  skip: `${circle}M5.5 8h5`,
  spinner: "M8 2.25A5.75 5.75 0 1 1 2.25 8",
  stop: "M4.25 4.25h7.5v7.5h-7.5z",
  table: "M2.25 3h11.5v10H2.25zM2.25 6.5h11.5M6.25 6.5V13",
  trash: "M2.5 4.25h11M6 4V2.25h4V4M4 4.5l.5 9.25h7L12 4.5M6.75 7v4M9.25 7v4",
  up: "M8 13V3M4 7l4-4l4 4",
  upload: "M8 10.25v-8M4.75 5.5L8 2.25l3.25 3.25M2.75 13.5h10.5",
  wrong:
    "M5 9l2.5 5c1.25 0 2-1 1.75-2.25L8.9 9.75h3.85c.9 0 1.5-.75 1.3-1.6l-1-4.6c-.15-.65-.65-1.05-1.3-1.05H2V9zv-6.5",
  warning: "M8 2.25l6.25 11H1.75zM8 6.5v3M8 11.4v.1",
};

export type IconName = keyof typeof paths;

/** Decoration only: whatever holds an icon also has words. */
export function Icon({ name, size = 16 }: { name: IconName; size?: number }) {
  return (
    <svg
      class={`icon icon-${name}`}
      width={size}
      height={size}
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      stroke-width="1.5"
      stroke-linecap="round"
      stroke-linejoin="round"
      aria-hidden="true"
    >
      <path d={paths[name]} />
    </svg>
  );
}

export function Logo({ size }: { size: number }) {
  return <img class="icon" src="/icons/128.png" alt="" width={size} height={size} />;
}
