/** A folder of layers as one change: checked offline, set against a server's layers, and published. */
import type { Client } from '#client';
import { problemsOfLayers, type LayersPublication, type LayersValidation, type NewLayers } from '#contract';
import { compileLayer, isBlank, validateLayer, type CompiledLayer } from '#policy';
import { localTerms, PolicyRefused } from '../../policy-file.js';
import { inFiles, originOf, type LayerFile } from '../../policy-folder.js';
import { refusedAs } from './arguments.js';

export const changeOf = (layers: readonly LayerFile[]): NewLayers => ({
  layers: layers.map(({ fleet, document }) => ({ fleet, ...document })),
});

/** `fallbackOrg` stands in where the folder has no layer for the organisation. */
export function validateFolderHere(files: readonly LayerFile[], fallbackOrg?: CompiledLayer): LayersValidation {
  const compiled = files.map(({ fleet, document }) => ({ fleet, result: compileLayer(document, originOf(fleet)) }));
  const layers = new Map(compiled.flatMap(({ fleet, result }) => (result.ok ? [[fleet, result.layer] as const] : [])));
  if (layers.size < files.length) {
    const problems = compiled.map(({ fleet, result }) => ({ ...result, layer: originOf(fleet) }));
    return { valid: false, ...problemsOfLayers(problems), layers: [] };
  }

  const org = layers.get(null) ?? fallbackOrg;
  // Only a server knows which fleets exist, so one that a test names is taken to.
  const tested = (org?.written.tests ?? []).flatMap(({ fleet }) => fleet?.value ?? []);
  const names = ['default', ...files.flatMap(({ fleet }) => fleet ?? []), ...tested];
  const around = { org, fleets: new Map(names.map((name) => [name, layers.get(name)])) };
  const results = files.map(({ fleet, document }) => ({
    ...validateLayer(document, originOf(fleet), around, localTerms()),
    fleet,
    layer: originOf(fleet),
  }));
  const passed = results.flatMap((result) => (result.ok ? { fleet: result.fleet, evidence: result.evidence } : []));
  const valid = passed.length === files.length;
  return { valid, ...problemsOfLayers(results), layers: valid ? passed : [] };
}

/** A published layer that says something, and has no file in the folder. */
export interface AbsentLayer {
  readonly fleet: string | null;
  readonly revision: number;
}

/** Refuses, by its file, a layer that the server has no place for. */
export async function absentLayers(
  client: Client,
  folder: string,
  files: readonly LayerFile[],
): Promise<AbsentLayer[]> {
  const { items: known } = await client.policy.layers();
  const [first] = known;
  const errors = files
    .filter(({ fleet }) => !known.some((layer) => layer.fleet === fleet))
    .map(({ fleet, path }) => ({
      path: '',
      line: 1,
      file: path,
      message: first?.fleet
        ? `this key acts on the fleet "${first.fleet}" alone; pass --fleet ${first.fleet}`
        : `there is no fleet "${fleet}"; rename the file, or have an admin run "gatehouse fleets create ${fleet}"`,
    }));
  if (errors.length > 0) throw new PolicyRefused(folder, errors);

  const absent: AbsentLayer[] = [];
  for (const { fleet, revision } of known) {
    if (revision === 0 || files.some((file) => file.fleet === fleet)) continue;
    const { source } = await client.policy.get(fleet);
    if (!isBlank(source) && source.trim() !== '{}') absent.push({ fleet, revision });
  }
  return absent;
}

/** A `catch` handler that lists a refused change's errors under the names of their files. */
export const refusedIn =
  (folder: string, files: readonly LayerFile[], emptied: readonly AbsentLayer[] = []) =>
  (error: unknown): never => {
    const places = [...files, ...emptied.map(({ fleet }) => ({ fleet, path: originOf(fleet) }))];
    return refusedAs(folder, (errors) => inFiles(places, errors))(error);
  };

export interface FolderTerms {
  /** The one fleet whose file was taken from the folder. */
  readonly fleet?: string;
  readonly comment?: string;
  readonly ifMatch?: number;
  readonly prune?: boolean;
}

export async function publishFolder(
  client: Client,
  folder: string,
  files: readonly LayerFile[],
  { fleet: only, comment, ifMatch, prune }: FolderTerms,
): Promise<LayersPublication & { kept: AbsentLayer[] }> {
  const absent = (await absentLayers(client, folder, files)).filter(() => only === undefined);
  const emptied = absent.filter(({ fleet }) => prune && fleet !== null);
  const layers = [...changeOf(files).layers, ...emptied.map(({ fleet }) => ({ fleet, source: '' }))];
  const published = await client.policy
    .publishLayers({ layers, comment }, { ifMatch })
    .catch(refusedIn(folder, files, emptied));
  return { ...published, kept: absent.filter((layer) => !emptied.includes(layer)) };
}
