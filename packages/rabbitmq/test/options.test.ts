import { ConfigurationError } from "@jobwright/core";
import { rabbitmq } from "@jobwright/rabbitmq";
import { expect, test } from "vitest";
import { parseUrl } from "../dist/url.js";

function refusalOf(options) {
  try {
    rabbitmq(options);
  } catch (error) {
    expect(error).toBeInstanceOf(ConfigurationError);
    return error.message;
  }
  throw new Error("It was accepted.");
}

test.each([
  ["\uFEFF AMQP://h\r\n", { protocol: "amqp", hostname: "h", port: undefined, username: undefined, vhost: "" }],
  ["amqps://me:p%2Fw@x@[::1]:7000/%2F", { hostname: "::1", port: 7000, password: "p/w@x", vhost: "%2F" }],
  ["amqp://me@h/a%20b?Heartbeat=0", { username: "me", password: "", vhost: "a%20b", heartbeat: 0 }],
])("%j is understood", (url, server) => {
  expect(parseUrl(url, "/").server).toMatchObject(server);
});

test.each([
  ["redis://me:s3cr3t@h", /looks like amqp:/],
  ["amqp://", /malformed/],
  ["amqp://me:s3cr3t@h:port", /malformed/],
  ["amqp://me:s3cr3t%@h", /malformed/],
  ["amqp://me:12/s3cr3t@h", /malformed/],
  ["amqp://me:12?s3cr3t@h", /malformed/],
  ["amqp://me:12#s3cr3t@h", /malformed/],
  ["amqp://me:s3cr3t@a,b", /one host/],
  ["amqp://me:s3cr3t@h?frameMax=1", /parameter.*heartbeat/],
  ["amqp://me:s3cr3t@h?heartbeat=soon", /heartbeat, in seconds/],
  ["amqp://me:s3cr3t@h?track=some", /needed.*all/],
  ["amqp://me:s3cr3t@h?track=all&track=all", /twice/],
  ["amqp://me:s3cr3t@h?cacertfile=ca.pem", /Use amqps:/],
  ["amqps://me:s3cr3t@h?cacertfile=missing.pem", /ENOENT/],
  ["amqps://me:s3cr3t@h?cacertfile=package.json", /cannot be used/],
  ["amqps://me:s3cr3t@h?certfile=cert.pem", /both certfile and keyfile/],
])("%j is refused without its password", (url, cause) => {
  expect(refusalOf({ url })).toMatch(cause);
  expect(refusalOf({ url })).not.toContain("s3cr3t");
});

const url = "amqp://h";
const store = (capabilities) => ({ exchange() {}, capabilities });

test.each([
  [{}, /looks like amqp:/],
  [{ url, prefetch: 1 }, /prefetch/],
  [{ url, adoptAfter: "soon" }, /adoptAfter/],
  [{ url: `${url}?track=all`, track: "needed" }, /Keep one/],
  [{ url, state: "postgres://h" }, /takes an adapter/],
  [{ url, state: store({ multiProcess: false }) }, /all processes/],
  [{ url, state: rabbitmq({ url }) }, /every job/],
  [{ url, namespace: "shop", state: store({ multiProcess: true }) }, /no namespaces/],
])("bad options are refused (%#)", (options, cause) => {
  expect(refusalOf(options)).toMatch(cause);
});

test("tracking all jobs leaves the conformance suite nothing to skip", () => {
  for (const adapter of [rabbitmq({ url, track: "all" }), rabbitmq({ url: `${url}?track=ALL` })]) {
    expect(adapter.capabilities).toEqual({ multiProcess: true, replays: true });
    expect(adapter).toMatchObject({ watch: expect.any(Function), inNamespace: expect.any(Function) });
  }
});
