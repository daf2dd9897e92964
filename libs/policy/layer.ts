/** One layer of policy: the organisation's or a fleet's, read together with the files that it names. */
import { clearsBuiltin, clearsDestructive, type BlocklistSpec, type ScanRuleSpec } from '#engine';
import { readBlocklists } from './blocklists.js';
import { readPolicy, readShape } from './document/read.js';
import { scanFileShape, type WrittenPolicy } from './document/schema.js';
import { scanFileNames, type PolicyDocument } from './files.js';
import { formatProblem, type Problem, type Written } from './problem.js';

export type Origin = 'org' | `fleet:${string}`;

/** Plain JSON. */
export interface CompiledLayer {
  readonly origin: Origin;
  readonly written: WrittenPolicy;
  /** Read even when the list is switched off. */
  readonly blocklists: readonly BlocklistSpec[];
  readonly scanRules: readonly Written<ScanRuleSpec>[];
  /** The entries of a fleet's allowlist that clear a destructive rule. Finding out is too slow to do on each merge. */
  readonly destructiveEntries: readonly string[];
  /** The same for the commands of a fleet's allow rules that clear any built-in rule. */
  readonly clearingCommands?: readonly string[];
  /** Those of both that do so only under ruleset 2. A fleet keeps them while its organisation is on 1. */
  readonly sinceRuleset2?: readonly string[];
}

interface LayerReading {
  readonly layer: CompiledLayer;
  /** Parts whose meaning is unknown: the layer cannot be used. */
  readonly unreadable: Problem[];
  /** Blocklist rules that name no site. They were left out, which loosens nothing. */
  readonly deadRules: Problem[];
  readonly warnings: Problem[];
}

/** Loads a stored revision. The checks of a publication are skipped, as they may have grown stricter since. */
export function loadLayer(document: PolicyDocument, origin: Origin): CompiledLayer {
  const { layer, unreadable } = readLayer(document, origin);
  if (unreadable.length === 0) return layer;
  throw new Error(`A stored policy cannot be read: ${unreadable.map((p) => formatProblem(p, origin)).join('; ')}`);
}

export function readLayer(document: PolicyDocument, origin: Origin): LayerReading {
  const { written, problems } = readPolicy(document.source);
  const { blocklists, deadRules, warnings, ...lists } = readBlocklists(document, written, origin);
  const unreadable = [...problems, ...lists.unreadable];
  const scanRules = scanFileNames(document, written).flatMap((file) => readScanFile(document, file, unreadable));
  const allowlist = origin === 'org' ? [] : (written.command_allowlist ?? []);
  const destructiveEntries = allowlist.map(({ value }) => value).filter((entry) => clearsDestructive(entry));
  const allowRules = origin === 'org' ? [] : (written.rules ?? []).filter(({ verdict }) => verdict?.value === 'allow');
  const commands = allowRules.flatMap(({ match }) => match?.command ?? []).map(({ value }) => value);
  const clearingCommands = commands.filter((command) => clearsBuiltin(command));
  const sinceRuleset2 = [
    ...destructiveEntries.filter((entry) => !clearsDestructive(entry, 1)),
    ...clearingCommands.filter((command) => !clearsBuiltin(command, 1)),
  ];
  const layer = { origin, written, blocklists, scanRules, destructiveEntries, clearingCommands, sinceRuleset2 };
  return { layer, unreadable, deadRules, warnings };
}

function readScanFile(document: PolicyDocument, file: string, unreadable: Problem[]): Written<ScanRuleSpec>[] {
  const { value, problems } = readShape(scanFileShape, document.files?.[file] ?? '');
  for (const problem of problems) unreadable.push({ ...problem, file });
  return (value?.rules ?? []).flatMap(({ at, id, pattern, message, verdict, paths = [] }) => {
    if (!id || !pattern) return [];
    const rule = {
      id: id.value,
      pattern: pattern.value,
      message: message?.value ?? `Matches the scan rule ${id.value}.`,
      verdict: verdict?.value ?? 'ask',
      paths: paths.map((path) => path.value),
      source: `${file}:${at.line}`,
    };
    return { ...at, file, value: rule };
  });
}
