// Loopback proxies. Whatever address they are asked for, they only ever connect to the one port they were given.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";

export function startHttpProxy(port, login) {
  const asked = [];
  const server = http.createServer().on("connect", (request, socket) => {
    asked.push(request.url);
    if (login && request.headers["proxy-authorization"] !== `Basic ${btoa(login)}`) {
      socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    } else {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      tunnel(socket, port);
    }
  });
  return listen(server, asked);
}

export function startSocksProxy(port) {
  const BY_NAME = 3;
  const asked = [];
  const server = net.createServer(async (socket) => {
    await once(socket, "data");
    socket.write(Uint8Array.of(5, 0));
    const [request] = await once(socket, "data");
    asked.push(request[3] === BY_NAME ? request.subarray(5, -2).toString() : request.subarray(4, -2).join("."));
    socket.write(Uint8Array.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    tunnel(socket, port);
  });
  return listen(server, asked);
}

/** A network that can drop in silence: nothing is refused or closed, and what was open then stays dead for good. */
export async function startDroppingNetwork(port) {
  const open = [];
  let down = false;
  const server = net.createServer((socket) => {
    if (!down) open.push([socket, tunnel(socket, port)]);
  });
  const drop = () => {
    down = true;
    for (const end of open.splice(0).flat()) end.unpipe();
  };
  const mend = () => {
    down = false;
  };
  return { ...(await listen(server, [])), drop, mend };
}

/** Like `kubectl proxy`. While it `swallows`, watches begin and end as usual, but hold no events. */
export async function startSwallowingProxy(port, ca, token) {
  const asked = [];
  const switches = { swallows: false };
  const server = http.createServer(({ url: path, headers: given }, response) => {
    asked.push(path);
    const headers = { ...given, authorization: `Bearer ${token}` };
    const upstream = https.get({ host: "127.0.0.1", port, path, headers, ca }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("data", (chunk) => (switches.swallows && path.includes("watch=true")) || response.write(chunk));
      answer.on("close", () => response.end());
    });
    upstream.on("error", () => response.destroy());
    response.on("close", () => upstream.destroy());
  });
  return Object.assign(switches, await listen(server, asked));
}

function tunnel(socket, port) {
  const upstream = net.connect(port, "127.0.0.1").on("error", () => socket.destroy());
  socket.on("close", () => upstream.destroy());
  socket.pipe(upstream).pipe(socket);
  return upstream;
}

async function listen(server, asked) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => socket.destroy())));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { host: `127.0.0.1:${server.address().port}`, asked, stop };
}
