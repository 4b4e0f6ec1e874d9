import { expect, test } from "vitest";
import { faultsOf, outcomeOf } from "./words";

test("a run is not called delivered if a receiver has only accepted it", () => {
  const sent = { to: "finance@example.com", state: "sent" };
  const accepted = { to: "team", state: "sent", unconfirmed: "It answered 202." };
  expect(outcomeOf({ outcome: "delivered", deliveries: [sent] })).toBe("Delivered");
  const run = { outcome: "delivered", deliveries: [sent, accepted] };
  expect([outcomeOf(run), ...faultsOf(run)]).toEqual(["Sent, not confirmed", "team: It answered 202."]);
});
