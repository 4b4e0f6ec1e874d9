// `go tool task test:trino`.
import { call, expect, output, query, test } from "./support";
import { trinoClient, trinoURL } from "./support/trino";

const PRICING_SUMMARY = `SELECT returnflag, linestatus, sum(quantity) AS sum_qty, sum(extendedprice) AS sum_base_price,
  sum(extendedprice * (1 - discount)) AS sum_disc_price, sum(extendedprice * (1 - discount) * (1 + tax)) AS sum_charge,
  avg(quantity) AS avg_qty, avg(extendedprice) AS avg_price, avg(discount) AS avg_disc, count(*) AS count_order
FROM lineitem
WHERE shipdate <= DATE '1998-12-01' - INTERVAL '90' DAY
GROUP BY returnflag, linestatus
ORDER BY returnflag, linestatus`;

test("TPC-H query 1 in the panel equals Trino's own client, digit for digit", async ({ start, model }) => {
  test.setTimeout(15 * 60_000);
  const printed = await output(...trinoClient(trinoURL(), PRICING_SUMMARY, "TSV"));
  const cells = printed.trim().split(/\s/);
  expect(cells).toHaveLength(40);

  const { panel } = await start({ environment: { connection: trinoURL() }, limits: { query: "10m" } });
  model.script(
    query("DELETE FROM lineitem"),
    query(PRICING_SUMMARY, "summary"),
    call("render_table", { dataset: "summary" }),
    "That is the pricing summary.",
  );
  await panel.submit("Give me the pricing summary.");
  await expect(panel.log).toContainText("That is the pricing summary.", { timeout: 10 * 60_000 });

  expect(JSON.stringify(model.last.receipt("s1"))).toContain("Reckon only reads");
  const shown = panel.log.getByRole("table").last().getByRole("cell");
  await expect(shown).toHaveCount(40);
  expect((await shown.allTextContents()).map((cell) => cell.replaceAll(",", ""))).toEqual(cells);
});
