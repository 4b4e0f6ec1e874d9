import { generateKeyPairSync, type KeyObject, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, type Page } from "@playwright/test";
import Provider from "oidc-provider";
import { type Chrome, EXTENSION_ORIGIN } from "./chrome";
import type { Config } from "./connector";

export interface Account {
  email?: string;
  email_verified?: boolean;
  preferred_username?: string;
  groups?: string[];
}

type Claims = Record<string, unknown>;

export const CLIENT_SECRET = "secret-of-the-client";
const REDIRECT = `https://${EXTENSION_ORIGIN.split("//")[1]}.chromiumapp.org/`;

export function newKey() {
  return { kid: randomUUID(), key: generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey };
}

/** A real OpenID provider, with a login page of the test's own that takes an account's id. */
export class IdentityProvider {
  issuer = "";
  readonly accounts: Record<string, Account> = {};
  /** Replaces each ID token on its way to the connector. */
  tamper?: (token: string) => string;
  /** Answers a code that has been used as it did the first time, which a sound provider never does. */
  repeatsItself = false;
  /** Every token that it has issued. */
  readonly issued: string[] = [];
  signer = newKey();
  private readonly redirects = [REDIRECT];
  private lastAnswer: unknown;
  private handle: RequestListener;
  private readonly server = createServer((request, response) => this.handle(request, response));

  async listen() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.issuer = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    this.build();
  }

  close() {
    this.server.closeAllConnections();
    this.server.close();
  }

  /** An [sso] section. The client reckon is public, and reckon-secret has CLIENT_SECRET. */
  sso(groups: Config[], more: Config = {}): Config {
    return { issuer: this.issuer, client_id: "reckon", ...more, groups };
  }

  /** Signs with a new key from now on, and no longer publishes the old. */
  rotateKeys() {
    this.signer = newKey();
    this.build();
  }

  /** Changes a token's claims, and signs it again. */
  resign(token: string, changes: Claims, { kid, key }: { kid: string; key: KeyObject } = this.signer) {
    const claims = JSON.parse(Buffer.from(token.split(".")[1], "base64url").toString());
    const signed = [
      { alg: "RS256", kid },
      { ...claims, ...changes },
    ]
      .map(encodePart)
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
  }

  /** Presses a button that opens the provider's window, and logs in there. */
  async logIn(chrome: Chrome, press: () => Promise<unknown>, account: string) {
    await chrome.context.clearCookies();
    const window = await this.window(chrome, press);
    await window.getByLabel("Account").fill(account);
    const closed = window.waitForEvent("close");
    // The window closes under the click.
    await window
      .getByRole("button")
      .click({ noWaitAfter: true })
      .catch(() => undefined);
    await closed;
  }

  async window(chrome: Chrome, press: () => Promise<unknown>) {
    await press();
    const find = () =>
      chrome.context.pages().find((page) => page.url().startsWith(`${this.issuer}/interaction`));
    await expect.poll(find, { message: "the provider's window", intervals: [25] }).toBeDefined();
    return find() as Page;
  }

  /** Registers the readers' pages of a connector. */
  allow(address: string) {
    this.redirects.push(`${address}/r/sign-in/finish`);
    this.build();
  }

  private build() {
    const client = { redirect_uris: this.redirects };
    const provider = new Provider(this.issuer, {
      clients: [
        { ...client, client_id: "reckon", token_endpoint_auth_method: "none" },
        { ...client, client_id: "reckon-secret", client_secret: CLIENT_SECRET },
      ],
      jwks: { keys: [{ ...this.signer.key.export({ format: "jwk" }), kid: this.signer.kid }] },
      cookies: { keys: ["test"] },
      pkce: { required: () => true },
      claims: { email: ["email", "email_verified"], profile: ["preferred_username"], groups: ["groups"] },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...this.accounts[sub] }) }),
    });
    provider.use(async (context, next) => {
      if (context.path.startsWith("/interaction")) return logInPage(provider, context);
      await next();
      if (context.path !== "/token") return;
      if (context.status !== 200 && this.repeatsItself)
        Object.assign(context, { status: 200, body: this.lastAnswer });
      else if (context.status === 200) {
        context.body.id_token = this.tamper?.(context.body.id_token) ?? context.body.id_token;
        this.issued.push(context.body.id_token, context.body.access_token);
        this.lastAnswer = context.body;
      }
    });
    this.handle = provider.callback();
  }
}

export function encodePart(part: Claims) {
  return Buffer.from(JSON.stringify(part)).toString("base64url");
}

async function logInPage(provider: Provider, context) {
  const accountId = context.query.account;
  if (!accountId) {
    context.type = "html";
    context.body = '<form><label>Account <input name="account"></label><button>Log in</button></form>';
    return;
  }
  const { params } = await provider.interactionDetails(context.req, context.res);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  context.redirect(await provider.interactionResult(context.req, context.res, result));
}
