/** Spares the replay from trying every entry on every command. It only rules out: the engine decides. */
import { actionText } from '#contract';
import type { Outcome } from '#engine';
import type { Entry } from './entry.js';

const TOKEN = /[\p{L}\p{N}]+/gu;
/** The part of a word that a wildcard may run into. */
const WILD = /[\p{L}\p{N}]*(?:\[[^\]]*\]|\*)+[\p{L}\p{N}]*/gu;

const tokensOf = (text: string): string[] => text.toLowerCase().match(TOKEN) ?? [];

export class EntryIndex<Item extends Entry> {
  private readonly byRarestToken = new Map<string, { item: Item; tokens: string[] }[]>();

  constructor(items: readonly Item[]) {
    const spelled = items.map((item) => ({ item, tokens: tokensOf(item.pattern.replace(WILD, ' ')) }));
    const uses = new Map<string, number>();
    for (const token of spelled.flatMap(({ tokens }) => tokens)) uses.set(token, (uses.get(token) ?? 0) + 1);
    for (const each of spelled) {
      const [rarest = ''] = each.tokens.toSorted((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0));
      this.byRarestToken.set(rarest, [...(this.byRarestToken.get(rarest) ?? []), each]);
    }
  }

  /** The entries whose every literal word is somewhere in the command, as it was written or as it would run. */
  for(outcome: Outcome, fleet: string | null): Item[] {
    const invocations = outcome.open.flatMap(({ invocation }) => invocation ?? []);
    const texts = [actionText(outcome.request.action), ...outcome.trace().commands, ...invocations];
    const present = new Set(['', ...tokensOf(texts.join(' '))]);
    return [...present]
      .flatMap((token) => this.byRarestToken.get(token) ?? [])
      .filter(({ item, tokens }) => (item.fleet ?? fleet) === fleet && tokens.every((token) => present.has(token)))
      .map(({ item }) => item);
  }
}
