/** Compiles policies. A large one goes to a thread, so that no tenant's verdicts wait for another's blocklist. */
import { Injectable } from '@nestjs/common';
import { Refusal } from '#contract';
import { efforts, TooCostly, within } from '#engine';
import {
  noEffectReasonSteps,
  validationSteps,
  type Compilation,
  type CompiledLayer,
  type NoEffectReasons,
  type Origin,
  type PolicyDocument,
  type TenantLayers,
  type ValidationTerms,
} from '#policy';
import { ThreadPool } from '#platform';
import { packTenantLayers, unpack } from './packing.js';
import { perform, type Findings, type Task, type TaskName, type tasks } from './tasks.js';
import { timeSliced } from './time-slicing.js';

export type Compiled = Extract<Compilation, { ok: true }> & { readonly packed: string };
export type Refused = Extract<Compilation, { ok: false }>;

type DocumentTask = Exclude<TaskName, 'validate' | 'noEffectReasons'>;
type Documents<Name extends DocumentTask> =
  Parameters<(typeof tasks)[Name]> extends [Origin, ...infer Rest extends PolicyDocument[]] ? Rest : never;

/** Below this, the work usually takes a few milliseconds, and less than starting a thread. */
const threadFromCharacters = 8192;
/** Each entry of an allowlist is evaluated, which takes up to a millisecond. */
const threadFromEntries = 100;
const poolOptions = {
  module: new URL('tasks.js', import.meta.url),
  threads: 2,
  resourceLimits: { maxOldGenerationSizeMb: 1536, maxYoungGenerationSizeMb: 12 },
  // Starting a thread costs far more than a policy of a hundred rules, and after an upgrade every tenant's is loaded.
  idleTimeout: 2000,
  maxIdleHeap: 64 << 20,
};

const sizeOf = ({ source, files = {} }: PolicyDocument): number =>
  Object.values(files).reduce((sum, content) => sum + content.length, source.length);

type SomeLayers = readonly (CompiledLayer | undefined)[];

const entriesIn = ({ written: { command_allowlist = [], rules = [] } }: CompiledLayer): number =>
  rules.reduce((sum, { match }) => sum + (match?.command?.length ?? 1), command_allowlist.length);

/** On the event loop, where the layers already are. Undefined if their allowlists or rules are long, or a step is too much for a turn. */
async function ifLight<Result>(layers: SomeLayers, steps: Generator<void, Result>): Promise<Result | undefined> {
  const entries = layers.reduce((sum, layer) => sum + (layer ? entriesIn(layer) : 0), 0);
  if (entries >= threadFromEntries) return undefined;
  try {
    return await timeSliced(steps, efforts.turn);
  } catch (error) {
    if (error instanceof TooCostly) return undefined;
    throw error;
  }
}

@Injectable()
export class Compiler {
  private readonly drafts = new ThreadPool<Task>({ ...poolOptions, backlog: { characters: 128 << 20, tasks: 128 } });
  /** Verdicts wait for a load, so it does not queue behind drafts. */
  private readonly loads = new ThreadPool<Task>(poolOptions);

  async compile(tenantId: string, origin: Origin, document: PolicyDocument): Promise<Compiled | Refused> {
    const compiled = await this.run(tenantId, 'compile', origin, document);
    return compiled.ok ? { ...compiled, layer: await unpack(compiled.packed) } : compiled;
  }

  async validate(
    tenantId: string,
    compiled: Compiled,
    tenantLayers: TenantLayers,
    terms?: ValidationTerms,
  ): Promise<Findings> {
    const layers = [compiled.layer, ...tenantLayers.fleets.values()];
    const found = await ifLight(layers, validationSteps(compiled, tenantLayers, terms));
    if (found) return found;
    const { packed, warnings } = compiled;
    const task = {
      name: 'validate',
      args: [packed, warnings, await timeSliced(packTenantLayers(tenantLayers)), terms],
    } as const;
    const findings = await this.drafts.run<Findings | undefined>(tenantId, packed.length, () => task);
    if (findings) return findings;
    throw new Refusal(
      'unprocessable',
      "Running the policy's tests would take too long, and nothing has changed. Shorten the tests or the lists of patterns.",
    );
  }

  /** Of the organisation's layer and a fleet's. Their blocklists do not bear on it, and are not sent to the thread. */
  async noEffectReasons(tenantId: string, layers: SomeLayers, defaultRuleset: number): Promise<NoEffectReasons> {
    const [org, fleet] = layers.map((layer) => layer && { ...layer, blocklists: [] });
    const args = [org, fleet, defaultRuleset] as const;
    const found = await ifLight(layers, noEffectReasonSteps(...args));
    return found ?? this.drafts.run(tenantId, 0, () => ({ name: 'noEffectReasons', args }));
  }

  async run<Name extends DocumentTask>(tenantId: string, name: Name, origin: Origin, ...documents: Documents<Name>) {
    const task = { name, args: [origin, ...documents] };
    const size = (documents as PolicyDocument[]).reduce((sum, document) => sum + sizeOf(document), 0);
    const pool = name === 'load' ? this.loads : this.drafts;
    const result =
      (size < threadFromCharacters && within(efforts.turn, () => perform(task))) ||
      (await pool.run(tenantId, size, () => task));
    return result as ReturnType<(typeof tasks)[Name]>;
  }
}
