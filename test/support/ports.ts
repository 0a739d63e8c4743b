import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** For a server that cannot pick one itself. */
export async function freePort(): Promise<number> {
  const spare = createServer().listen(0, "127.0.0.1");
  await once(spare, "listening");
  const { port } = spare.address() as AddressInfo;
  await once(spare.close(), "close");
  return port;
}
