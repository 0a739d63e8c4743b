import type { Failure } from "../../study/manifest.ts";
import { addErrorContext, errorMessage, quote } from "../../util/errors.ts";
import { plural } from "../../util/format.ts";
import { citeFault } from "../../util/left-out.ts";
import { NoTemperature } from "../trace-jsonl/read.ts";
import type { Answer, ReplyItem } from "./answers.ts";
import { UnclearValues } from "./survey.ts";

/** Keeps count of an import's replies, so that a bad one costs only itself, and none is dropped in silence. */
export class Tally {
  kept = 0;
  /** What the study records of the replies that it lacks. */
  readonly failed: Failure[] = [];
  /** Where each kept reply was, by the key of its identity. */
  private readonly places = new Map<string | undefined, string>();
  private readonly unreadable: Error[] = [];
  /** Those that failed a check. */
  private readonly refused: Error[] = [];
  private readonly repeated: Error[] = [];

  /** What `build` makes of the item's answer, or undefined if the item is left out. */
  admit<T>(item: ReplyItem, place: string, build: (answer: Answer) => T): T | undefined {
    const fail = (cause: unknown, faults?: Error[]): undefined => {
      this.failed.push({ ...item.label, cause: errorMessage(cause) });
      faults?.push(addErrorContext(place, cause));
    };
    if ("failed" in item) return fail(item.failed);
    if ("faulty" in item) return fail(item.faulty, this.unreadable);
    const { identity } = item.answer;
    if (identity && this.places.has(identity.key)) {
      const cause = `duplicate reply ${quote(identity.id)}, first seen at ${this.places.get(identity.key)}`;
      return void this.repeated.push(addErrorContext(place, cause));
    }
    try {
      const built = build(item.answer);
      this.places.set(identity?.key, place);
      this.kept++;
      return built;
    } catch (error) {
      // These hold for a whole source, and only the user can settle them.
      if (error instanceof NoTemperature || error instanceof UnclearValues) throw error;
      return fail(error, this.refused);
    }
  }

  /** Notes on the few that were left out. Where they are many, the files themselves are at fault, and this throws. */
  sumUp(): string[] {
    const { kept, unreadable, refused, repeated } = this;
    if (refused.length > kept) throw refused[0];
    if (kept === 0 && unreadable.length > 0) throw unreadable[0];
    if (kept > 0 && repeated.length >= kept) throw new Error(`${repeated[0].message}; give each reply only once`);
    const faulty = [...refused, ...unreadable];
    const remedy = "To include such a record, mend it or ask for its reply anew, and import again.";
    return [
      faulty.length > 0 && `Left out: ${plural(faulty.length, "faulty record")}, ${citeFault(faulty)}. ${remedy}`,
      repeated.length > 0 && `Left out: ${plural(repeated.length, "repeat")}, ${citeFault(repeated)}.`,
    ].filter((note) => note !== false);
  }
}
