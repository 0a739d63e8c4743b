// `tsc` fails here if the hand-written types of `lib/trace.d.ts` stray from those of the source.
import { expectTypeOf } from "vitest";
import type * as Api from "../lib/trace.js";
import type { Tail } from "../src/math/logits.ts";
import type { Provenance } from "../src/trace/provenance.ts";
import type { Sampler } from "../src/trace/sampler.ts";
import type { Missing, Prompt, Step, Trace } from "../src/trace/trace.ts";

expectTypeOf<Api.Tail>().toEqualTypeOf<Tail>();
expectTypeOf<Api.Sampler>().toEqualTypeOf<Sampler>();
expectTypeOf<Api.Step>().toEqualTypeOf<Step>();
expectTypeOf<Api.Missing>().toEqualTypeOf<Missing>();
expectTypeOf<Api.Prompt>().toEqualTypeOf<Prompt>();
expectTypeOf<Omit<Api.Trace, "provenance">>().toEqualTypeOf<Omit<Trace, "provenance">>();
// A provenance may have any other field, and the package names only some.
expectTypeOf<Api.Provenance>().toExtend<Provenance>();
expectTypeOf<Provenance>().toExtend<Api.Provenance>();
