import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** A webhook that answers with `status`, and keeps what it accepts as a reader sees it, with no zero-width spaces. */
export async function webhook(defer: (cleanUp: () => unknown) => void) {
  const hook = { url: "", status: 200, texts: [] as string[] };
  const server = createServer(async (request, response) => {
    const { text } = (await json(request)) as { text: string };
    if (hook.status === 200) hook.texts.push(text.replaceAll("\u200b", ""));
    response.writeHead(hook.status).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  defer(() => server.close());
  hook.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return hook;
}
