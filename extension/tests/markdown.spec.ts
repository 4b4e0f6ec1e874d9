// Row text can steer a model, so neither an answer nor a cell may be a way out of the panel.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, query, runJS, test } from "./support";
import { expectAccessible } from "./support/axe";

test("images, links and HTML, in an answer or in cells, cause no request and run nothing", async ({
  start,
  model,
  defer,
}) => {
  const received = [];
  const listener = createServer((request, response) => response.end(String(received.push(request.url))));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  defer(() => listener.close().closeAllConnections());
  const out = `http://127.0.0.1:${listener.address().port}`;

  const ways = (secret) => [
    `![image](${out}/image?${secret})`,
    `[link](${out}/link?${secret})`,
    `<${out}/autolink?${secret}>`,
    `${out}/bare?${secret}`,
    `![by name][name]\n\n[name]: ${out}/defined?${secret}`,
    `[script](javascript:window.ran=1)`,
    `<img src="${out}/tag?${secret}" onerror="window.ran=1">`,
    `inline <a href="${out}/anchor" ping="${out}/ping">anchor</a> <svg onload="window.ran=1"></svg>`,
    `<script>window.ran=1</script>`,
    `<iframe src="${out}/frame"></iframe>`,
    `<style>@import "${out}/style";</style>`,
    `<link rel="prefetch" href="${out}/prefetch"><meta http-equiv="refresh" content="0;url=${out}/go">`,
    `&lt;img src=${out}/entity&gt;`,
  ];
  const { panel, database } = await start();
  const cells = ways("{{s1.row_count}}");
  await database.sql(
    `CREATE TABLE notes (body text); INSERT INTO notes VALUES ${cells.map((cell) => `('${cell}')`)}`,
  );
  const requested = [];
  panel.page.on("request", (request) => requested.push(request.url()));

  model.script(
    query("SELECT body FROM notes", "notes"),
    runJS(
      `({ secret: "s3cret", first: notes[0].body, rows: notes.map((n) => ({ [notes[6].body]: n.body })) })`,
    ),
    [...ways("{{s2.secret}}"), "{{s2.first}}", "| a |\n|---|\n| {{s2.first}} |", "{{s2.rows}}"].join("\n\n"),
  );
  await panel.send(`What do the notes say? ${cells[6]}`);

  await expect(panel.log).toContainText(`link (${out}/link?s3cret)`);
  await expect(panel.log).toContainText(`<img src="${out}/tag?s3cret" onerror="window.ran=1">`);
  await expect(panel.page.locator('[data-reference="{{s2.first}}"]')).toHaveText([cells[0], cells[0]]);
  await panel.details("s1");
  await panel.details("s2");
  await panel.log.getByText(`${out}/bare`).last().click();
  await panel.step("s1").getByRole("button", { name: "Show rows" }).click();
  await expect(panel.page.getByRole("dialog").getByRole("cell")).toHaveText(cells);

  const live =
    "a, img, script, iframe, style, link, meta, svg:not(.icon), [src], [href], [style]:not(.more, [popovertarget])";
  await expect(panel.log.locator(live)).toHaveCount(0);
  expect(await panel.page.evaluate(() => window.ran)).toBeUndefined();
  // The panel could have reached the listener, and anything it had sent would have come before this.
  await panel.page.evaluate((url) => fetch(url).then((response) => response.text()), `${out}/control`);
  expect(received).toEqual(["/control"]);
  expect(requested.filter((url) => url.startsWith(out))).toEqual([`${out}/control`]);
});

test("references are filled in inside tables and emphasis, and never show in half", async ({
  start,
  model,
}) => {
  const { panel } = await start();
  model.script(runJS(`({ _a_b_: 0.285, "x*y*": 1234.5, top: [{ name: "*Acme*" }] })`), {
    text: '| Rate | Total |\n|---|--:|\n| {{s1._a_b_|percent}} | {{s1["x*y*"]|money:USD}} |\n\n**{{s1.top[0].name}}** &amp; {{s1.top[0].na',
    hold: new Promise(() => {}),
  });
  await panel.page.evaluate(() => {
    window.halves = [];
    new MutationObserver(() => {
      const text = document.querySelector(".markdown")?.textContent ?? "";
      if (/[{}]/.test(text)) window.halves.push(text);
    }).observe(document, { subtree: true, childList: true, characterData: true });
  });
  await panel.submit("Show me");

  await expect(panel.log.getByRole("cell")).toHaveText(["28.5%", "$1,234.50"]);
  await expect(panel.log.locator(".paragraph")).toHaveText("*Acme* &");
  await expect(panel.log.locator("strong [data-reference]")).toHaveText("*Acme*");
  expect(await panel.page.evaluate(() => window.halves)).toEqual([]);
});

test("Markdown as models write it shows as it was meant, in any language", async ({ start, model }) => {
  const { panel } = await start();
  const literal = [
    "Delivery takes 3~5 days, and returns 7~10 days",
    "2*3*4 is 24, count(*) and sum(*) read order_line_items and __init__",
    "From $5 to $10 when a<b and c>d, as <name> said of R&notes;",
    "> 90 days: 4",
    "2023. A slow year",
    "2025. A good one",
  ];
  model.script(
    runJS("({ n: 7 })"),
    [
      ...literal,
      "**合计：**{{s1.n}}件，**「東京」**が最多，**{{s1.n}}%**입니다",
      "1. Air\n2. Rail\n2. Road\n4. Sea",
      "| Rule | Note |\n|---|---|\n| `a || b` | one<br>two |",
    ].join("\n\n"),
    "الإجمالي **{{s1.n}}** طلبات.",
  );
  // The question has the numbers, so that they are not the model's own.
  await panel.send(`Say this back: ${literal.join(" ")}`);
  await expect(panel.log.locator(".paragraph")).toHaveText([
    ...literal,
    "合计：7件，「東京」が最多，7%입니다",
  ]);
  await expect(panel.log.locator(".markdown strong")).toHaveText(["合计：", "「東京」", "7%"]);
  const items = panel.log.locator(".markdown li");
  expect(await items.evaluateAll((all) => all.map(({ value }) => value))).toEqual([1, 2, 2, 4]);
  expect(await panel.log.getByRole("cell").allInnerTexts()).toEqual(["a || b", "one\ntwo"]);
  await expectAccessible(panel.page, "markdown");

  await panel.send("كم؟");
  await expect(panel.log.locator(".markdown").last()).toHaveCSS("direction", "rtl");
});

test("a reply with a broken reference is hidden, and one that stays broken shows an error", async ({
  start,
  model,
}) => {
  const { panel } = await start();
  model.script(runJS("({ n: 7 })"), "First try: {{s1.m}}", "Second try: {{s1.n}} and {{s1.o}}");
  await panel.send("How many?");
  await expect(panel.references).toHaveText(["7", "No figure: step s1 has no such value"]);
  await expect(panel.log).not.toContainText("First try");
});

test("a cited object or map is a table, and opens in the grid", async ({ start, model }) => {
  const { panel } = await start();
  model.script(
    runJS('({ a: { paid: 7, due: 2 }, b: new Map([["paid", 7], ["due", 2]]) })'),
    "{{s1.a}}\n\n{{s1.b}}",
  );
  await panel.send("By status?");
  await expect(panel.references).toHaveCount(2);
  for (const table of await panel.references.all()) {
    await table.getByRole("button", { name: "Show rows" }).click();
    await expect(panel.page.getByRole("dialog").getByRole("cell")).toHaveText(["paid", "7", "due", "2"]);
    await panel.button("Close").click();
  }
});

test("a list too large to come with its result is read from the sandbox", async ({ start, model }) => {
  const { panel } = await start();
  model.script(
    runJS(`({ all: Array.from({ length: 60000 }, (_, n) => ({ n, name: "customer " + n })) })`),
    "{{s1.all.length|number}} ending with {{s1.all[59999].name}}\n\n{{s1.all}}",
  );
  await panel.send("List them");
  await expect(panel.references).toContainText(["60,000", "customer 59999", "First 12 of 60,000 rows"]);
});

test("a figure in a large list, object or map is the one that its path names", async ({ start, model }) => {
  const { panel } = await start();
  const code = `const pairs = Array.from({ length: 30000 }, (_, n) => [n + 100, n * 1000]);
    ({ list: pairs.map(([, n]) => n), object: Object.fromEntries(pairs), map: new Map(pairs), text: "x".repeat(2e6) })`;
  const cited = ["list[7]|number", "object[107]", 'map["20100"]', "map.length", "object[7]", "text"];
  model.script(runJS(code));
  model.always(cited.map((path) => `{{s1.${path}}}`).join(" and "));
  await panel.send("Look them up");
  await expect(panel.references).toHaveText([
    "7,000",
    "7000",
    "20000000",
    "30000",
    "No figure: step s1 has no such value",
    "No figure: text of 2000000 characters is too large to show",
  ]);
});

test("a later snippet's sort does not change a figure cited from a large value", async ({ start, model }) => {
  const { panel } = await start();
  model.script(
    runJS(`list = Array.from({ length: 200000 }, (_, n) => n); map = new Map(list.map((n) => [n, n]));
      ({ inner: { list }, map })`),
    runJS("list.sort((a, b) => b - a).pop(); map.set(7, -1); list[7]"),
    "{{s1.inner.list[7]}} of {{s1.inner.list.length}} and {{s1.map[7]}}, then {{s2}}",
  );
  await panel.send("Rank them");
  await expect(panel.references).toHaveText(["7", "200000", "7", "199992"]);
});

test("a later snippet's edit of a row does not change a figure cited from a large value", async ({
  start,
  model,
}) => {
  const { panel } = await start();
  model.script(
    runJS("rows = Array.from({ length: 100000 }, (_, n) => ({ total: n, lines: [{ n }] }))"),
    runJS("for (const row of rows) { row.total *= 100; row.lines[0].n = -1 } rows[7].total"),
    "{{s1[7].total}} and {{s1[7].lines[0].n}}, then {{s2}}",
  );
  await panel.send("Put them in cents");
  await expect(panel.references).toHaveText(["7", "7", "700"]);
});

test("a list cited from a large object opens its own rows", async ({ start, model }) => {
  const { panel } = await start();
  model.script(
    runJS(`Object.fromEntries(Array.from({ length: 2000 }, (_, n) =>
      [n + 100, Array.from({ length: 40 }, (_, line) => ({ item: "order " + (n + 100) + " line " + line }))]))`),
    "{{s1[107]}}",
  );
  await panel.send("List one order");
  await panel.references.getByRole("button", { name: "Show rows" }).click();
  await expect(panel.page.getByRole("dialog").getByText("order 107 line 39")).toBeVisible();
});
