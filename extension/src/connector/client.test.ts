import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { connectorOrigin } from "./address";
import { Connector } from "./client";
import { Version, VersionHeader } from "./protocol.gen";

async function answering(status, version, body) {
  const server = createServer((request, response) => {
    response.writeHead(status, version ? { [VersionHeader]: version } : {});
    response.end(body ?? JSON.stringify(request.headers));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return new Connector({ address: `http://127.0.0.1:${server.address().port}`, token: "secret" });
}

test("a request carries the token and the version", async () => {
  const connector = await answering(200, Version);
  expect(await connector.session()).toMatchObject({
    authorization: "Bearer secret",
    "reckon-protocol": `${Version}`,
  });
});

test.each([
  [403, Version, '{"code":"forbidden","message":"Not yours."}', "forbidden", "Not yours."],
  [200, Version + 1, "{}", "version_mismatch", "Update the extension"],
  [502, undefined, "<h1>Bad gateway</h1>", "unreachable", "No Reckon connector answers"],
])("status %s with version %s is a clear error", async (status, version, body, code, message) => {
  const connector = await answering(status, version, body);
  await expect(connector.session()).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});

test.each([
  [" http://127.0.0.1:7411/ ", "http://127.0.0.1:7411"],
  ["localhost:7411", "http://localhost:7411"],
  ["https://localhost:7411", "https://localhost:7411"],
  ["reckon.example.com", "https://reckon.example.com"],
])("%s is read as %s", (typed, origin) => expect(connectorOrigin(typed)).toBe(origin));

test.each([
  ["http://reckon.example.com", "needs an https:// address"],
  ["postgres://db/shop", "not a connector address"],
  ["", "not a connector address"],
])("%s is refused", (typed, message) => expect(() => connectorOrigin(typed)).toThrow(message));
