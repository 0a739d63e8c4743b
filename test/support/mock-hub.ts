import { once } from "node:events";
import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";

/** A stand-in for the Hub on loopback, which serves one folder under any name. */
export async function mockHub(folder: string) {
  const hub = { url: "", token: "", cutShort: false, stall: false, requested: [] as string[], close: () => {} };
  const server = createServer((request, response) => {
    const name = basename(request.url ?? "");
    const path = join(folder, name);
    hub.requested.push(name);
    response.setHeader("access-control-allow-origin", "*");
    if (hub.token && request.headers.authorization !== `Bearer ${hub.token}`) return response.writeHead(401).end();
    if (!existsSync(path)) return response.writeHead(404).end();
    response.writeHead(200, { "content-length": statSync(path).size });
    if (request.method === "HEAD") return response.end();
    if (/safetensors$|onnx_data$/.test(name) && (hub.cutShort || hub.stall)) {
      return response.write(Buffer.alloc(1000), () => hub.cutShort && response.destroy());
    }
    createReadStream(path).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  hub.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  hub.close = () => server.close().closeAllConnections();
  return hub;
}
