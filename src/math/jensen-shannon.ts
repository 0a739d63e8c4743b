// A token's share of the Jensen–Shannon divergence is (p + q) g(|log q/p|), with g(x) = (log 2 − H(sigmoid x)) / 2.
// A logarithm for every token would take most of the kernel's time, so g is a table of cubics, good to 10⁻¹¹.

const STEPS = 128;
/** From here on g is log 2 / 2. */
const LAST = 32;

const CUBICS = new Float64Array(4 * (LAST * STEPS + 1));
for (let i = 0; i <= LAST * STEPS; i++) {
  const x = i / STEPS;
  const s = 1 / (1 + Math.exp(x));
  const u = s * (1 - s);
  const du = u * (2 * s - 1);
  CUBICS[4 * i] = (Math.LN2 - Math.log1p(Math.exp(-x)) - x * s) / 2;
  CUBICS[4 * i + 1] = (x * u) / 2;
  CUBICS[4 * i + 2] = (u + x * du) / 4;
  CUBICS[4 * i + 3] = (2 * du + x * u * (1 - 6 * u)) / 12;
}

export function jensenShannonShare(logRatio: number): number {
  let x = Math.abs(logRatio);
  if (x > LAST) x = LAST;
  const step = (x * STEPS + 0.5) | 0;
  const dx = x - step * (1 / STEPS);
  const at = step << 2;
  return CUBICS[at] + dx * (CUBICS[at + 1] + dx * (CUBICS[at + 2] + dx * CUBICS[at + 3]));
}
