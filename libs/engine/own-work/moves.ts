/** What has been moved, linked or mounted to where. It may be somebody else's work, whatever folder it now lies in. */
import type { Activity } from '#contract';
import { ANY_PATH } from '../command/activity.js';
import { isWithin, PathList } from './places.js';

export const isMove = ({ kind }: Activity): boolean => kind === 'brings' || kind === 'links';

export class Moves {
  private readonly all = new PathList<Activity>();

  add(move: Activity): void {
    // What is moved to a path behind a link ends up wherever that leads.
    const isBehindLink = move.kind === 'brings' && this.isBehindLink(move.path);
    this.all.add(move.path, move);
    if (isBehindLink) this.all.add(ANY_PATH, { ...move, path: ANY_PATH, from: undefined });
  }

  isBehindLink(path: string): boolean {
    return this.all.meets(path, (move) => move.kind === 'links' && isWithin(path, move.path));
  }

  /** Whether a move that passes the test may have put something at the path from outside `folder`. */
  reach(path: string, test: (move: Activity) => boolean, folder = path): boolean {
    const staysInside = ({ kind, from }: Activity) => kind === 'brings' && from !== undefined && isWithin(from, folder);
    return this.all.meets(path, (move) => !staysInside(move) && test(move));
  }
}
