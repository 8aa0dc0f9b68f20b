// The installed command. It is compiled for very old Node versions, so that they get a message and no syntax error.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

if (major > 20 || (major === 20 && minor >= 19)) {
  import("./main");
} else {
  process.stderr.write(
    `error: Skewboard needs Node.js 20.19 or later, and this is ${process.versions.node}.\n  Install a newer Node.js and run it again.\n`,
  );
  process.exitCode = 2;
}
