// The processor that figures come from. Its vector instructions can halve or double them.
import { existsSync, readFileSync } from "node:fs";
import { arch, availableParallelism, cpus } from "node:os";

const CPU_INFO = "/proc/cpuinfo";
/** The extensions that matrix products use, by Linux's names for them. */
const EXTENSIONS = {
  avx2: "AVX2",
  avx_vnni: "AVX-VNNI",
  avx512f: "AVX-512",
  avx512_vnni: "AVX-512 VNNI",
  avx512_bf16: "AVX-512 BF16",
  amx_int8: "AMX",
  asimddp: "NEON dot products",
  i8mm: "I8MM",
  sve: "SVE",
};

function listExtensions(): string[] {
  if (!existsSync(CPU_INFO)) return ["extensions unknown"];
  const flags = new Set(readFileSync(CPU_INFO, "utf8").split(/\s+/));
  return Object.entries(EXTENSIONS).flatMap(([flag, name]) => (flags.has(flag) ? [name] : []));
}

export function describeMachine(): string {
  const instructions = [arch(), ...listExtensions()].join(", ");
  return `${availableParallelism()} cores of ${cpus()[0].model} (${instructions}), Node ${process.versions.node}`;
}
