// International host names, beside Node's own URL parser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createPolicy } from "valvegate";

const decide = (policy, host) => policy.decide({ kind: "url", url: `https://${host}/é` });
const open = createPolicy({});
const isTold = (host) => decide(open, host).outcome === "allow";

test("an international host is the same in either spelling", () => {
  const hosts = "bücher BÜCHER b%C3%BCcher faß Пример παράδειγμα 例え 中文 한국 ตัวอย่าง उदाहरण مثال việt ｅｘ";
  for (const host of hosts.split(" ").map((name) => `${name}.example`)) {
    const { hostname } = new URL(`https://${host}`);
    for (const [listed, asked] of [
      [host, hostname],
      [hostname, `user@${host}:8443`],
    ]) {
      assert.equal(
        decide(createPolicy({ PERMISSIONS_URL_ALLOW_HOSTS: listed }), asked).outcome,
        "allow",
        host,
      );
      assert.match(decide(createPolicy({ PERMISSIONS_URL_DENY_HOSTS: listed }), asked).reason, /DENY_HOSTS/);
    }
  }
  assert.match(decide(open, "①②⑦。0.0.1").reason, /private host/);
});

test("a name that needs normalising is denied", () => {
  const names = ["bu\u0308cher", "ex\u00adample", "ﬁle", "a\u200db", "a／b", "a％41", "\u0e01\u0e48\u0e38"];
  assert.deepEqual(names.map((name) => `${name}.example`).filter(isTold), []);
});

test("each character that is told gives the host that Node gives", () => {
  const characters = Array.from({ length: 0x1_0000 - 0x80 }, (_, index) => String.fromCharCode(index + 0x80));
  const hosts = characters
    .map((character) => `${character}${character}.example`)
    .filter((host) => URL.canParse(`https://${host}`) && isTold(host));
  assert.ok(hosts.length > 30_000);
  while (hosts.length > 0) {
    const batch = hosts.splice(0, 200);
    const listed = batch.map((host) => new URL(`https://${host}`).hostname);
    const policy = createPolicy({ PERMISSIONS_URL_ALLOW_HOSTS: listed.join() });
    assert.deepEqual(
      batch.filter((host) => decide(policy, host).outcome !== "allow"),
      [],
    );
  }
});
