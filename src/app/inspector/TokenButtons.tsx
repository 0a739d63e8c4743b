import type { ReactNode } from "react";
import { IconButton } from "../ui/Icon.tsx";

export interface TokenMoves {
  move(across: number, along: number): void;
  jump(direction: 1 | -1): void;
}

interface TokenButtonsProps {
  position: number;
  length: number;
  hasStrays: boolean;
  moves: TokenMoves;
  children: ReactNode;
}

export function TokenButtons({ position, length, hasStrays, moves, children }: TokenButtonsProps) {
  return (
    <div className="token-buttons">
      <IconButton icon="left" label="Previous token" keys="←" off={position === 0} onClick={() => moves.move(0, -1)} />
      <span className="counter">
        token {position + 1} of {length}
      </span>
      <IconButton
        icon="right"
        label="Next token"
        keys="→"
        off={position === length - 1}
        onClick={() => moves.move(0, 1)}
      />
      <button
        type="button"
        title="The next token that was drawn from outside the plausible set (N)"
        aria-keyshortcuts="N"
        disabled={!hasStrays}
        onClick={() => moves.jump(1)}
      >
        Next leak
      </button>
      {children}
    </div>
  );
}
