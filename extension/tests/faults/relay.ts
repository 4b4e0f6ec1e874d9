import { EventEmitter, once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A TCP relay on loopback. It is a witness that does not depend on the connector's own records. */
export class Relay extends EventEmitter {
  /** All that has gone towards the server, and all that has come back. */
  sent = "";
  received = "";
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((client) => this.join(client));

  private constructor(private readonly target: URL) {
    super();
  }

  static async to(url: string) {
    const relay = new Relay(new URL(url));
    await once(relay.server.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  /** The target's URL, by way of the relay. */
  get url() {
    const url = new URL(this.target);
    url.port = String((this.server.address() as AddressInfo).port);
    return url;
  }

  /** Resolves as soon as the traffic so far meets a condition. */
  until(met: () => boolean) {
    return new Promise<void>((resolve) => this.on("traffic", () => met() && resolve()));
  }

  cut() {
    for (const socket of this.sockets) socket.destroy();
  }

  close() {
    this.server.close();
    this.cut();
  }

  private join(client: Socket) {
    const server = connect(Number(this.target.port), this.target.hostname);
    for (const [from, to, log] of [
      [client, server, "sent"],
      [server, client, "received"],
    ] as const) {
      this.sockets.add(from.setNoDelay());
      from.pipe(to);
      from.on("error", () => to.destroy());
      from.on("close", () => this.sockets.delete(from));
      from.on("data", (bytes) => {
        this[log] += bytes.toString("latin1");
        this.emit("traffic");
      });
    }
  }
}
