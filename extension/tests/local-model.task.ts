// Asks the demo's questions of a real, small model on this machine: `go tool task test:local`.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Child, expect, reckonBinary, test } from "./support";
import { byHand, elsewhere } from "./support/demo";
import { repository } from "./support/paths";

const tools = join(repository, ".tools/model");
const patience = { timeout: 4 * 60 * 60_000 };

let server: Child | undefined;
const env = {
  OPENAI_API_KEY: "none",
  OPENAI_BASE_URL: process.env.RECKON_TEST_MODEL,
  RECKON_MODEL: "SmolLM2-1.7B-Instruct",
};

test.describe.configure(patience);

test.beforeAll(async () => {
  if (env.OPENAI_BASE_URL) return;
  const flags =
    "--host 127.0.0.1 --port 0 --offline --ctx-size 8192 --parallel 1 --predict 200 --temp 0".split(" ");
  const template = join(repository, "scripts/model/tools.jinja");
  const LD_PRELOAD = ["-base", "-cpu", ""]
    .map((part) => join(tools, `ggml/bin/libggml${part}.so.0`))
    .join(" ");
  server = new Child(
    join(tools, "llama/bin/llama-server"),
    [...flags, "--model", join(tools, "model.gguf"), "--chat-template-file", template],
    { env: { LD_PRELOAD } },
  );
  const [, address] = await server.printed("stderr", /server is listening on (\S+)/);
  env.OPENAI_BASE_URL = `${address}/v1`;
});

test.afterAll(() => server?.kill("SIGTERM"));

test("it answers in the side panel", async ({ folder, defer, chrome }) => {
  const { address, code } = await byHand(folder, defer, env);
  const panel = await chrome.openPanel();
  await panel.pair({ address, pairingCode: async () => code });
  await panel.submit("How many orders are there?");
  await expect(panel.log).toHaveAttribute("aria-busy", "true");
  await expect(panel.log).not.toHaveAttribute("aria-busy", "true", patience);
  await panel.screenshot(join(tools, "panel.png"));
  await expect(panel.button("Copy answer")).toBeVisible();
});

for (const [name, ...flags] of [["with-definitions"], ["without-definitions", "--no-definitions"]]) {
  test(`its score, ${name}`, async ({ folder }) => {
    const asking = new Child(
      reckonBinary,
      ["eval", "--demo", "--json", ...flags],
      await elsewhere(folder, env),
    );
    asking.process.stderr.pipe(process.stdout);
    await asking.exited;
    await writeFile(join(tools, `${name}.json`), asking.stdout);

    // A low score is the model's. A request that the server never answered would be ours.
    const { questions } = JSON.parse(asking.stdout);
    expect(questions.filter(({ requests }) => requests === 0)).toEqual([]);
  });
}
