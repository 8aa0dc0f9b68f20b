import { cpSync, mkdirSync } from "node:fs";
import path from "node:path";
import { rawNode } from "@/lib/testing/objects";
import { expect, test } from "../support/fixtures";
import { runSkewboard } from "../support/skewboard";

test("a kubeconfig that names no authority trusts the system's, and one that names it trusts no other", async ({
  cluster,
}) => {
  await cluster.create(rawNode("trusted"));
  const folder = path.join(cluster.dir, "authorities");
  mkdirSync(folder);
  cpSync(cluster.caFile, path.join(folder, "company.pem"));
  const nodes = (fields: object, env = {}) => {
    const KUBECONFIG = cluster.kubeconfigFor({ cluster: { "certificate-authority": undefined, ...fields } });
    return runSkewboard(["nodes", "-o", "csv"], { env: { KUBECONFIG, ...env } });
  };
  const read = { code: 0, stdout: expect.stringContaining("test,trusted,") };
  const refused = { code: 2, stderr: expect.stringContaining("is not signed by a trusted authority") };

  expect(await nodes({})).toMatchObject(refused);
  expect(await nodes({}, { SSL_CERT_FILE: "/nonexistent/bundle.pem" })).toMatchObject(refused);
  expect(await nodes({}, { SSL_CERT_FILE: cluster.caFile })).toMatchObject(read);
  expect(await nodes({}, { SSL_CERT_DIR: folder })).toMatchObject(read);
  expect(await nodes({}, { NODE_EXTRA_CA_CERTS: cluster.caFile })).toMatchObject(read);
  expect(await nodes({ "insecure-skip-tls-verify": "yes" })).toMatchObject(read);

  const another = { "certificate-authority": cluster.clientCertificate.certFile };
  expect(await nodes(another, { SSL_CERT_FILE: cluster.caFile })).toMatchObject(refused);
});
