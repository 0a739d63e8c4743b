import { createHash } from "node:crypto";
import { once } from "node:events";
import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";

/** A stand-in for the Hub on loopback, which serves one folder under any name. Its faults strike the weights alone. */
export async function mockHub(folder: string) {
  const hub = {
    url: "",
    token: "",
    /** Whether to hang up, or fall silent, on reaching this byte of a file whose name matches `faulty`. */
    cutShort: false,
    stall: false,
    faultAt: 1000,
    faulty: /safetensors$|onnx_data$/,
    /** What the next GET requests for such a file meet: a cut after `faultAt` more bytes, no answer, or a status. */
    script: [] as ("cut" | "hang" | number)[],
    ignoresRange: false,
    /** Some mirrors give an ETag only in answer to HEAD. */
    etagOnGet: true,
    /** Whether the ETag is the file's SHA-256. A string is given in its place. */
    givesSha256: false as boolean | string,
    /** Another origin, to which the weights are redirected. */
    cdn: "",
    requested: [] as string[],
    /** The name and first byte of each GET request for weights. */
    fetched: [] as [string, number][],
    tokensSeen: new Set<string | undefined>(),
    close: () => {},
  };
  const server = createServer((request, response) => {
    const name = basename(request.url ?? "");
    const path = join(folder, name);
    hub.requested.push(name);
    hub.tokensSeen.add(request.headers.authorization);
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-expose-headers", "etag, content-range");
    if (hub.token && request.headers.authorization !== `Bearer ${hub.token}`) return response.writeHead(401).end();
    if (!existsSync(path)) return response.writeHead(404).end();

    const { size, mtimeMs } = statSync(path);
    const isWeights = /safetensors$|onnx_data$/.test(name);
    const sha256 =
      hub.givesSha256 === true ? createHash("sha256").update(readFileSync(path)).digest("hex") : hub.givesSha256;
    const etag = `"${(isWeights && sha256) || `${size}-${mtimeMs}`}"`;
    if (isWeights && hub.cdn) {
      return response
        .writeHead(302, { location: `${hub.cdn}/${name}`, "x-linked-etag": etag, "x-linked-size": size })
        .end();
    }
    if (request.method === "HEAD") return response.writeHead(200, { etag, "content-length": size }).end();

    const asked = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? "")?.[1] ?? 0);
    if (isWeights) hub.fetched.push([name, asked]);
    const isFaulty = hub.faulty.test(name);
    const fault = isFaulty ? hub.script.shift() : undefined;
    if (fault === "hang") return;
    if (typeof fault === "number") return response.writeHead(fault).end();
    const start = hub.ignoresRange ? 0 : asked;
    if (start >= size) return response.writeHead(416).end();
    if (start) response.setHeader("content-range", `bytes ${start}-${size - 1}/${size}`);
    response
      .writeHead(start ? 206 : 200, { ...(hub.etagOnGet && { etag }), "content-length": size - start })
      .flushHeaders();
    if (!fault && !(isFaulty && (hub.cutShort || hub.stall))) return createReadStream(path, { start }).pipe(response);

    const end = fault ? start + hub.faultAt : hub.faultAt;
    // A client drops what it has not yet read of a broken response, so it is given a moment.
    const stop = () => (fault || hub.cutShort) && setTimeout(() => response.destroy(), 100);
    if (end <= start) return stop();
    createReadStream(path, { start, end: end - 1 })
      .on("end", stop)
      .pipe(response, { end: false });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  hub.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  hub.close = () => server.close().closeAllConnections();
  return hub;
}
