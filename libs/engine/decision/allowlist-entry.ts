/** Allow narrow: an allow rule's `command` clears a finding only where it spells out what causes it. */
import type { Shell } from '#contract';
import { analyse } from '../command/analyse.js';
import type { Effect } from '../command/effect.js';
import { literal, type Invocation, type Redirect, type Word } from '../command/invocation.js';
import { isAnchored } from '../command/paths.js';
import { spend } from '../effort.js';
import { globTokens, hasWildcard, plainParts } from '../glob.js';
import { guardEffects, prepareGuards, type Guards } from '../guards/index.js';
import { defaultPolicySpec } from '../policy-spec.js';
import type { Hit, Rule } from '../rule.js';
import { codeLoaders, fileRedirects, isInstalled, isSpliced, lineage } from './circumstances.js';
import { trimmed } from '../rules/fields.js';
import { patternWords } from './pattern-words.js';
import { matchWords, WordPattern, type Constraints } from './word-pattern.js';

/** What the entry's own text would do if it were run. An entry never clears more than that. */
interface Meaning {
  readonly rules: ReadonlyMap<string, Rule>;
  readonly programs: ReadonlySet<string>;
  /** It names a file by a relative path, so what it does depends on where it runs. */
  readonly isRelative: boolean;
}

const RULE_ENTRY = /^rule:\s*(.*)$/is;
const REDIRECT = /^(?:\d?>>?\|?|&>>?|<)$/;
const DUPLICATION = /^\d?>&[\d-]$/;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

const STATEMENT = /[\s(]/;

/** Units of effort. */
const ATTEMPT_COST = 0.3;
const CONSTRAINTS_COST = 4;

let builtinGuards: Guards | undefined;

export const isBuiltin = (hit: Hit): boolean =>
  (hit.source ?? 'builtin') === 'builtin' && hit.rule.category !== 'policy';

export class AllowlistEntry {
  /** Set for `rule:ID`, which clears one whole rule. */
  readonly ruleId: string | undefined;
  /** The texts that stand among the words of whatever it matches. */
  readonly parts: [string[]];
  private readonly words: readonly WordPattern[];
  private readonly variables: Map<string, WordPattern> | undefined;
  private readonly redirects: { access: Redirect['access']; append: boolean; target: WordPattern }[] = [];
  private readonly meanings: Partial<Record<Shell, Meaning>> = {};

  constructor(private readonly text: string) {
    this.ruleId = RULE_ENTRY.exec(text.trim())?.[1]?.toLowerCase();
    const words: WordPattern[] = [];
    const parts: string[] = [];
    const rest = patternWords(text).values();
    for (const word of rest) {
      const [, name, value] = (words.length === 0 && ASSIGNMENT.exec(word.text)) || [];
      if (name !== undefined) {
        (this.variables ??= new Map()).set(name, new WordPattern({ text: value ?? '', bare: false }));
      } else if (word.bare && REDIRECT.test(word.text)) {
        const target = new WordPattern({ text: rest.next().value?.text ?? '', bare: false });
        this.redirects.push({ access: word.text === '<' ? 'read' : 'write', append: word.text.includes('>>'), target });
      } else if (!DUPLICATION.test(word.text)) {
        words.push(new WordPattern(word));
        parts.push(...plainParts(word.text));
      }
    }
    this.words = trimmed(words);
    this.parts = [trimmed(parts)];
  }

  /** `isInProject` tells whether a folder is one in which relative paths mean what the entry's author meant. */
  clears(hit: Hit, isInProject: (folder: string) => boolean = () => true): boolean {
    spend(ATTEMPT_COST);
    const { invocation } = hit;
    if (!invocation) return false;
    // An entry for a wrapper, such as `sudo systemctl restart web`, spells out the program inside it too.
    return lineage(invocation).some((candidate) => {
      if (!this.mayName(candidate)) return false;
      const constraints = this.constraintsOn(candidate, invocation, hit);
      if (!constraints || !this.covers(candidate, constraints)) return false;
      if (candidate !== invocation && !this.meaning(candidate.shell).programs.has(invocation.program)) return false;
      const isAway = candidate.remote || (candidate.cwd !== undefined && !isInProject(candidate.cwd));
      if (isAway && this.meaning(candidate.shell).isRelative) return false;
      return !isBuiltin(hit) || this.meaning(candidate.shell).rules.has(hit.rule.id);
    });
  }

  mentions(host: string): boolean {
    return this.text.toLowerCase().includes(host);
  }

  meaning(shell: Shell): Meaning {
    return (this.meanings[shell] ??= meaningOf(this.text, shell));
  }

  private mayName({ name, program }: Invocation): boolean {
    return this.words[0]?.resembles(name.text) !== false || this.words[0].resembles(program);
  }

  private constraintsOn(candidate: Invocation, own: Invocation, hit: Hit): Constraints | undefined {
    const builtin = isBuiltin(hit);
    // Statements that arrive on standard input are in no word of the entry.
    if (builtin && own.input && hit.rule.category === 'database') return undefined;
    const words = [candidate.name, ...candidate.args, ...candidate.redirects.map(({ target }) => target)];
    const cause =
      hit.cause ??
      (builtin && hit.rule.category === 'database' ? own.args.filter(({ text }) => STATEMENT.test(text)) : []);
    spend(CONSTRAINTS_COST + words.length);
    const texts = new Set(cause.map(({ text }) => text));
    return {
      causes: new Set(texts.size === 0 ? [] : words.filter((word) => carries(word, texts))),
      // What sudo starts is judged in its own right, so its words are no scope of the finding on sudo.
      keepsScope: hit.rule.id !== 'privilege.sudo' && (hit.rule.category !== 'policy' || hit.cause !== undefined),
      reread: (candidate !== own && !candidate.args.includes(own.name)) || isSpliced(candidate),
      ignoreCase: candidate.shell !== 'bash',
    };
  }

  private covers(invocation: Invocation, constraints: Constraints): boolean {
    const { name, program, args, env } = invocation;
    const byBaseName = name.text !== program && isInstalled(invocation);
    if (
      !matchWords(this.words, program === '' ? [] : [name, ...args], constraints) &&
      !(byBaseName && matchWords(this.words, [literal(program), ...args], constraints))
    ) {
      return false;
    }
    for (const [variable, pattern] of this.variables ?? []) {
      const value = env.get(variable);
      if (!value || !pattern.matches(value, constraints)) return false;
    }
    return (
      codeLoaders(invocation).every(([variable]) => this.variables?.has(variable)) &&
      fileRedirects(invocation).every(({ access, append, target }) =>
        this.redirects.some(
          (spelled) =>
            spelled.access === access && (append || !spelled.append) && spelled.target.matches(target, constraints),
        ),
      )
    );
  }
}

/** A cause may be the value inside a word, as `.env` is in `file=@.env`. */
function carries({ text }: Word, causes: ReadonlySet<string>): boolean {
  if (causes.has(text)) return true;
  if (text[0] === '-' && causes.has(text.slice(2))) return true;
  return /[=@:,]/.test(text) && text.split(/[=@:,]/).some((part) => causes.has(part));
}

function meaningOf(entry: string, shell: Shell): Meaning {
  const found = new Map<string, Rule>();
  const programs = new Set<string>();
  let isRelative = false;
  const guards = (builtinGuards ??= prepareGuards(defaultPolicySpec.guards));
  for (const command of samplesOf(entry)) {
    const { hits, effects, invocations } = analyse({ kind: 'command', command, shell });
    for (const { rule, ruleset = rule.ruleset } of [...hits, ...guardEffects(guards, effects).hits]) {
      // Left as it is, a wildcard in the place of a program would read as a hidden program.
      if (rule.category === 'opaque' && command === entry && hasWildcard(entry)) continue;
      if (!ruleset || !found.has(rule.id)) found.set(rule.id, { ...rule, ruleset });
    }
    for (const { program } of invocations) programs.add(program);
    isRelative ||= command === entry && namesRelativePath(invocations, effects);
  }
  return { rules: found, programs, isRelative };
}

/** A lone `*` stands for any words, and says nothing of a path. */
const namesRelativePath = (invocations: readonly Invocation[], effects: readonly Effect[]): boolean =>
  invocations.some(({ name, remote }) => !remote && name.text.includes('/') && !isAnchored(name.text)) ||
  effects.some(
    (effect) =>
      effect.kind !== 'fetch' && !effect.invocation.remote && effect.word.text !== '*' && !isAnchored(effect.path),
  );

/** Commands that the entry matches, in which its wildcards stand for a meaningless word, for nothing, or for themselves. */
function samplesOf(entry: string): Set<string> {
  const filled = (star: string) =>
    globTokens(entry)
      .map((token) => {
        if (token === '*') return star;
        return token === '?' ? '_' : token.length > 2 ? (token[1] === '!' ? '_' : token.charAt(1)) : token;
      })
      .join('');
  return new Set([entry, filled('_'), filled(''), filled(' _')]);
}
