import { candidateLabel } from "../../charts/labels.ts";
import type { Reading } from "../../metrics/inspection.ts";
import type { Candidate } from "../../trace/candidates.ts";
import { type Sampler, truncates, truncationName } from "../../trace/sampler.ts";
import { count, drawChance, tokenPercent } from "../../util/format.ts";
import { Menu } from "../ui/Menu.tsx";

/** Goes on beside a trace from a position, with the token `pick` or else a new draw. */
export type OnBranch = (trace: string, position: number, sampler: Sampler, pick?: number) => void;

interface BranchMenuProps {
  reading: Reading;
  candidates: Candidate[];
  /** Holds the inspector on this token while the menu is open. */
  onOpen(): void;
  onBranch(pick?: number): void;
}

export function BranchMenu({ reading, candidates, onOpen, onBranch }: BranchMenuProps) {
  const { kernel, sampling, temperature, place } = reading;
  return (
    <Menu label="Branch" className="branch-menu" onOpen={onOpen}>
      {(close) => {
        const choose = (pick?: number) => () => {
          close();
          onBranch(pick);
        };
        return (
          <>
            <p>
              Go on from here at T = {temperature}
              {truncates(sampling) && `, under ${truncationName(sampling)},`} with another token. The original stays
              beside it.
            </p>
            <button type="button" onClick={choose()}>
              Draw again
            </button>
            <ul aria-label="Candidates to branch with">
              {candidates.map((candidate, i) => {
                const { id, rank, depth, drawn } = candidate;
                if (id === null) return null;
                return (
                  <li key={id}>
                    <button type="button" onClick={choose(id)}>
                      <span>{rank && count(rank)}</span>
                      <bdi>{candidateLabel(candidate)}</bdi>
                      <span>p {tokenPercent(kernel.p.probability(depth))}</span>
                      <span>
                        q{" "}
                        {kernel.unknownQ
                          ? "unknown"
                          : drawChance(kernel.q.probability(depth, drawn ? place : i + 1), kernel.q.kept)}
                      </span>
                    </button>
                  </li>
                );
              })}
            </ul>
          </>
        );
      }}
    </Menu>
  );
}
