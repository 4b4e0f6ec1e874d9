// `go tool task bench:trino`. It fails on a wrong answer, never on a time.
import { output } from "../tests/support";
import { trinoClient, trinoURL } from "../tests/support/trino";
import { median, peakMemory, ratio, sampled, timed } from "./measure";
import { ms, size, spreadOut } from "./results";
import { test } from "./rig";

const ROWS = 1_000_000;
const ORDERS = `SELECT * FROM orders LIMIT ${ROWS}`;

test("a million rows from Trino", async ({ databases, rigOn }) => {
  const rig = await rigOn(await databases.create("sqlite"), trinoURL());
  const own = (sql: string) => () => timed(() => output(...trinoClient(trinoURL(), sql, "NULL")));
  const time = await sampled({
    floor: own(ORDERS),
    start: own("SELECT 1"),
    reckon: () => rig.investigate((place) => rig.load(place, ROWS, { sql: ORDERS })),
  });
  const reading = time.floor.map((floor, round) => floor - time.start[round]);
  console.log(`Trino, a million rows into the sandbox: ${ms(median(time.reckon))}
  against its own client (target 1.5×): ${spreadOut(ratio(time.reckon, time.floor))}, ${ms(median(time.floor))}
  less that client's start: ${spreadOut(ratio(time.reckon, reading))}
  connector's peak (target 100 MB): ${size(peakMemory(rig.connector.pid))}`);
});
