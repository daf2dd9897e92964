/** The compiler's work, as plain data in and out, so that it can be done on either side of a thread. */
import type { PolicyComparison } from '#contract';
import { compareVersions, compileLayer, loadLayer, type Origin, type PolicyDocument } from '#policy';
import { pack } from './packing.js';

interface NamedDocument extends PolicyDocument {
  readonly name: string;
}

export const tasks = {
  compile(origin: Origin, document: PolicyDocument) {
    const compiled = compileLayer(document, origin);
    return compiled.ok ? { ok: compiled.ok, packed: pack(compiled.layer), warnings: compiled.warnings } : compiled;
  },

  load: (origin: Origin, document: PolicyDocument): string => pack(loadLayer(document, origin)),

  compare(origin: Origin, before: NamedDocument, after: NamedDocument): PolicyComparison {
    const version = (document: NamedDocument) => ({ ...document, layer: loadLayer(document, origin) });
    return compareVersions(version(before), version(after));
  },
};

export type TaskName = keyof typeof tasks;

export interface Task {
  readonly name: TaskName;
  readonly origin: Origin;
  readonly documents: readonly PolicyDocument[];
}

export const perform = ({ name, origin, documents }: Task): unknown =>
  Reflect.apply(tasks[name], undefined, [origin, ...documents]);
