import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OlderStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OlderHTTP } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { test as base } from ".";
import { output } from "./child";
import type { Connector } from "./connector";
import { reckonBinary } from "./paths";

export const CURRENT_REVISION = "2026-07-28";

export interface Way {
  transport: "stdio" | "http";
  /** The client of the revisions before the current one. */
  older?: boolean;
  /** Of `reckon mcp`, or of `reckon mcp token`. */
  flags?: string[];
  /** What follows /mcp in the address. */
  search?: string;
}

interface Receipt {
  step: string;
  error?: string;
  value?: Record<string, unknown>;
  row_count?: number;
  rows?: Record<string, unknown>[];
}

interface Reply {
  failed: boolean;
  pictures: Buffer[];
  investigation?: string;
  briefing?: string;
  error?: string;
  notices?: string[];
  result?: Receipt & { reports?: { id: string; title: string }[] };
  results?: Receipt[];
  earlier_results?: Receipt[];
  text?: string;
}

type Content = { type: "text"; text: string } | { type: "image"; data: string };

/** An npm MCP client, with every message that it has received. */
export class Agent {
  received = "";
  /** How many times it has heard of progress. */
  pulses = 0;
  /** The latest that a result named, which is passed back as a model would. */
  investigation?: string;

  constructor(readonly client: Client | OlderClient) {}

  async tools() {
    return (await this.client.listTools()).tools;
  }

  async call(name: string, args: Record<string, unknown> = {}, signal?: AbortSignal): Promise<Reply> {
    const request = { name, arguments: { investigation: this.investigation, ...args } };
    const options = { signal, timeout: 180_000, onprogress: () => this.pulses++ };
    const result = await (this.client instanceof Client
      ? this.client.callTool(request, options)
      : this.client.callTool(request, undefined, options));
    const content = result.content as Content[];
    const reply = JSON.parse(content.map((part) => (part.type === "text" ? part.text : "")).join(""));
    this.investigation = reply.investigation ?? this.investigation;
    const pictures = content.flatMap((part) =>
      part.type === "image" ? Buffer.from(part.data, "base64") : [],
    );
    return { ...reply, pictures, failed: Boolean(result.isError) };
  }
}

export async function mcpToken(connector: Connector, ...flags: string[]) {
  return (await output(reckonBinary, ["mcp", "token", "--config", connector.configPath, ...flags])).trim();
}

async function connect(connector: Connector, { transport, older, flags = [], search = "" }: Way) {
  const info = { name: "test-agent", version: "1" };
  const stdio = { command: reckonBinary, args: ["mcp", "--config", connector.configPath, ...flags] };
  const url = new URL(`${connector.address}/mcp${search}`);
  const token = transport === "http" && (await mcpToken(connector, ...flags));
  const http = { requestInit: { headers: { Authorization: `Bearer ${token}` } } };
  const note = (message: unknown) => {
    agent.received += JSON.stringify(message);
  };
  const agent = new Agent(
    older
      ? new OlderClient(info)
      : new Client(info, { versionNegotiation: { mode: { pin: CURRENT_REVISION } } }),
  );
  // A client passes each message to a listener that its transport already had.
  if (agent.client instanceof Client) {
    const wire = token ? new StreamableHTTPClientTransport(url, http) : new StdioClientTransport(stdio);
    await agent.client.connect(Object.assign(wire, { onmessage: note }), { timeout: 120_000 });
  } else {
    const wire = token ? new OlderHTTP(url, http) : new OlderStdio(stdio);
    await agent.client.connect(Object.assign(wire, { onmessage: note }), { timeout: 120_000 });
  }
  return agent;
}

export const test = base.extend<{ connect: typeof connect }>({
  connect: ({ defer }, use) =>
    use(async (connector, way) => {
      const agent = await connect(connector, way);
      defer(() => agent.client.close());
      return agent;
    }),
});
