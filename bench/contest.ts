export type Side = 'ours' | 'peer';

export interface Effort {
  /** How long a new browser is left to finish its own start-up work. */
  settleSeconds: number;
  /** How long CPU time is counted. */
  windowSeconds: number;
  /** Timed changes of the screen, clicks or replays in each turn. */
  changes: number;
}

/** For each, less is better. */
export interface Goal {
  unit: string;
  /** Of ours ÷ peer. */
  atMost: number;
}

/** What lasts through all the rounds of a contest. */
export interface Arena extends AsyncDisposable {
  /** Samples, by the name of their goal. A name with no goal is reported beside the ratios. */
  takeTurn(side: Side): Promise<Record<string, number[]>>;
}

/** Measures that share a set-up. Each file in `contests/` exports one as `contest`. */
export interface Contest {
  goals: Record<string, Goal>;
  /** Gives the reason, if it cannot be held on this machine. */
  open(effort: Effort): Promise<Arena | { leftOut: string }>;
}
