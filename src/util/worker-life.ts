// A worker that is killed sends no event. The browser frees its locks, which is the only sign that it gives.

/** In a worker: takes a lock for as long as it lives. */
export const holdLock = (name: string) =>
  new Promise<void>((held) => navigator.locks.request(name, () => new Promise(() => held())));

/** In the page: calls `onDeath` when a worker that exposes `holdLock` has ended, for whatever cause. */
export async function watchLife(remote: { holdLock: typeof holdLock }, onDeath: () => void): Promise<void> {
  // A page served over plain http has no locks.
  if (!navigator.locks) return;
  const name = `thermoscope-worker-${crypto.randomUUID()}`;
  await remote.holdLock(name);
  await navigator.locks.request(name, onDeath);
}
