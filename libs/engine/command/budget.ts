/** The work that one command may take. It is read exactly, then with values merged, and past the limit it is skimmed for denials. */
import { spend } from '../effort.js';
import { LimitReached, limits, scriptAllowance, WORK_PER_CHARACTER } from './limits.js';

/** While skimming, a longer value is unknown, and braces make no more words than this. */
export const SKIMMED_SIZE = 256;
/** What the statements after an overrun share. Each may take an eighth of what is left. */
const RESERVE = 2 * limits.work;

export class Budget {
  /** Readers then follow all the values of a variable together, where they followed each combination by itself. */
  merging = false;
  /** Readers then repeat nothing: no further round of a loop, no second call, no other value of a variable. */
  skimming = false;
  private spent = 0;
  /** Where skimming starts, and where even that gives up. */
  private thorough: number;
  private ceiling: number;
  private readonly total: number;
  private readonly exact: number;
  private skimmed: Set<unknown> | undefined;

  constructor(
    length: number,
    private readonly onOverrun: () => void,
  ) {
    this.exact = limits.work + WORK_PER_CHARACTER * length;
    this.thorough = this.exact + scriptAllowance(length);
    this.ceiling = this.total = this.thorough + RESERVE;
  }

  spend(work: number): void {
    this.spent += work;
    spend(work);
    if (this.spent <= this.exact) return;
    this.merging = true;
    if (this.spent <= this.thorough) return;
    if (!this.skimming) this.onOverrun();
    this.skimming = true;
    this.skimmed ??= new Set();
    if (this.spent > this.ceiling) throw new LimitReached('work');
  }

  /** Whether this text or function has been skimmed already, and so is passed over. */
  repeats(thing: unknown): boolean {
    return this.skimming && this.skimmed?.size === this.skimmed?.add(thing).size;
  }

  /** After an overrun, each statement at the top of the command is read thoroughly again, on a smaller allowance. */
  startStatement(length: number): void {
    const share = Math.max(this.total - this.spent, 0) / 8 + WORK_PER_CHARACTER * length;
    if (this.skimmed) this.thorough = this.spent + share + SKIMMED_SIZE;
    this.ceiling = this.thorough + Math.min(share, RESERVE / 8) + 2 * WORK_PER_CHARACTER * length;
    this.skimming = false;
  }

  /** What is written out in the command itself is skimmed once at most, so it can always be afforded. */
  afford(length: number): void {
    if (this.skimming)
      this.ceiling = Math.max(this.ceiling, this.spent + SKIMMED_SIZE + 2 * WORK_PER_CHARACTER * length);
  }
}
