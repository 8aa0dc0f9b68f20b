import { expect, test } from "vitest";
import { proxyFor } from "./proxy";

const HTTPS_PROXY = "proxy.example:3128";

test.each([
  ["https://api.example.com", "", true],
  ["https://api.example.com", "*", false],
  ["https://api.example.com", "other.org, EXAMPLE.com", false],
  ["https://example.com", "example.com", false],
  ["https://badexample.com", "example.com", true],
  ["https://example.com", ".example.com", true],
  ["https://api.example.com", "*.example.com", false],
  ["https://api.example.com", "example.com:443", false],
  ["https://api.example.com:6443", "example.com:443", true],
  ["https://10.1.2.3:6443", "10.0.0.0/8", false],
  ["https://11.1.2.3:6443", "10.0.0.0/8,10.0.0.0/99,2.3", true],
  ["https://10.1.2.3:6443", "10.1.2.3:6443", false],
  ["https://[fd00::1]:6443", "fd00::/8", false],
  ["https://[fd00::1]:6443", "[fd00:0::1]:6443", false],
  ["https://localhost", "", false],
  ["https://127.0.0.2", "", false],
  ["https://[::1]", "", false],
  ["http://api.example.com", "", false],
])("%s with NO_PROXY=%s goes through HTTPS_PROXY: %s", (server, NO_PROXY, proxied) => {
  expect(proxyFor(new URL(server), undefined, { HTTPS_PROXY, NO_PROXY })?.href).toBe(
    proxied ? "http://proxy.example:3128/" : undefined,
  );
});

test("proxy-url outranks the environment, whose names may be in lower case", () => {
  const server = new URL("https://api.example.com");
  expect(proxyFor(server, "http://own.example", { HTTPS_PROXY, NO_PROXY: "*" }).host).toBe("own.example");
  expect(proxyFor(server, undefined, { https_proxy: HTTPS_PROXY }).host).toBe(HTTPS_PROXY);
});

test("a bad address is not quoted", () => {
  expect(() => proxyFor(new URL("https://api.example.com"), "ftp://me:secret@proxy.example", {})).toThrow(
    /^The proxy's address is not an http, https or socks5 URL\.$/,
  );
});
