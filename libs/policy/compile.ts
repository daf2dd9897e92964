/** Compiles a document for publication: every rule in it is in force, or it is refused with the reasons. */
import { maskText } from '#engine';
import { deadEntries, doubtfulEntries } from './checks/dead-entries.js';
import { checkLimits } from './checks/limits.js';
import { checkLists } from './checks/lists.js';
import { checkRules } from './checks/rules.js';
import { checkSecrets } from './checks/secrets.js';
import { shadowedRules } from './checks/shadows.js';
import { ineffectiveParts } from './checks/warnings.js';
import type { PolicyDocument } from './files.js';
import { readLayer, type CompiledLayer, type Origin } from './layer.js';
import { inReadingOrder, plural, problemAt, type Problem } from './problem.js';

export type Compilation =
  | { readonly ok: true; readonly layer: CompiledLayer; readonly warnings: Problem[] }
  | { readonly ok: false; readonly errors: Problem[]; readonly warnings: Problem[] };

const MAX_REPORTED = 500;

export function compileLayer(document: PolicyDocument, origin: Origin): Compilation {
  const beyondLimits = checkLimits(document);
  if (beyondLimits.length > 0) return { ok: false, errors: presentable(beyondLimits), warnings: [] };

  const { layer, unreadable, deadRules, warnings: onLists } = readLayer(document, origin);
  const { written } = layer;
  const wrong = [...unreadable, ...deadRules, ...checkLists(layer), ...checkRules(written), ...checkSecrets(document)];
  const [refused, tolerated] = written.ruleset?.value === 2 ? [deadEntries(written), []] : [[], deadEntries(written)];
  const errors = presentable([...wrong, ...refused]);
  // Half a document would earn warnings that the whole of it does not.
  const warnings =
    unreadable.length > 0
      ? []
      : presentable([
          ...onLists,
          ...tolerated,
          ...doubtfulEntries(written),
          ...ineffectiveParts(document, layer),
          ...shadowedRules(layer),
        ]);
  return errors.length > 0 ? { ok: false, errors, warnings } : { ok: true, layer, warnings };
}

/** In reading order, of bounded length, and without any secret that a message has quoted. */
export function presentable(problems: readonly Problem[]): Problem[] {
  const ordered = inReadingOrder(problems);
  const shown = ordered
    .slice(0, MAX_REPORTED)
    .map(({ path, line, column, file, message }) =>
      problemAt({ path: maskText(path), line, column, file: file && maskText(file) }, maskText(message)),
    );
  const next = ordered[MAX_REPORTED];
  if (!next) return shown;
  return [...shown, problemAt(next, `and ${plural(ordered.length - MAX_REPORTED, 'more problem')} from here on`)];
}
