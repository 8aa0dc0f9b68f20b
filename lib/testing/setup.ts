import fc from "fast-check";

// No test may find the developer's own clusters.
process.env.KUBECONFIG = "/nonexistent/kubeconfig";
delete process.env.KUBERNETES_SERVICE_HOST;

fc.configureGlobal({ seed: 20_261_225 });
