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

// Its window has room for few steps. The demo brings its own database.
const settings = () => `
agent = { provider = "openai", model = "${env.RECKON_MODEL}", base_url = "${env.OPENAI_BASE_URL}", context = "6KB" }
limits.steps = 3
environments.unused.connection = "sqlite:unused.db"`;

test.describe.configure(patience);

test.beforeAll(async () => {
  if (env.OPENAI_BASE_URL) return;
  // On a processor, flash attention makes each word of a reply three times slower.
  const tuning = "--ctx-size 8192 --parallel 1 --flash-attn off --predict 200 --temp 0";
  const flags = `--host 127.0.0.1 --port 0 --offline ${tuning}`.split(" ");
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
    await writeFile(join(folder, "reckon.toml"), settings());
    const asking = new Child(
      reckonBinary,
      ["eval", "--demo", "--json", "--config", "reckon.toml", ...flags],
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
