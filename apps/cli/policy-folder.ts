/** Finds the layers in a folder. Every YAML file in it must have a clear part, so that none is silently left out. */
import { readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { FleetName, type PolicyProblem } from '#contract';
import { reasonOf } from '#files';
import { namedFiles, type PolicyDocument } from '#policy';
import { locate, PolicyRefused, readPolicyFile, readText } from './policy-file.js';

interface Place {
  /** Null for the organisation's layer. */
  readonly fleet: string | null;
  readonly path: string;
}

export interface LayerFile extends Place {
  readonly document: PolicyDocument;
}

const orgFile = /^(?:(?:org|organi[sz]ation)(?:\/policy)?|policy)\.ya?ml$/i;
const fleetFile = /^fleets\/([^/]+)(?:\/policy)?\.ya?ml$/i;
const fileBesideOrg = /^([^/]+)\.ya?ml$/i;

const layout = "The organisation's layer is org.yaml, and a fleet's is fleets/NAME.yaml.";

export const originOf = (fleet: string | null) => (fleet === null ? ('org' as const) : (`fleet:${fleet}` as const));

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file then says what is wrong.
    return false;
  }
}

/** Hidden entries are git's, a CI system's or an editor's. */
function yamlFilesIn(folder: string): string[] {
  let names;
  try {
    names = readdirSync(folder).filter((name) => !name.startsWith('.'));
  } catch (error) {
    throw new Error(`cannot read ${folder}: ${reasonOf(error)}`, { cause: error });
  }
  return names.sort().flatMap((name) => {
    if (isFolder(join(folder, name))) return yamlFilesIn(join(folder, name)).map((inner) => `${name}/${inner}`);
    return /\.ya?ml$/i.test(name) ? name : [];
  });
}

/** Whether a path is one of the shared files or scan rules of the policy at `policy`. */
function namedBy(policy: string): (path: string) => boolean {
  const { sharedFiles, scanFolder } = namedFiles(readText(policy));
  const named = [...sharedFiles, ...(scanFolder ? [scanFolder] : [])].map(({ value }) =>
    locate(value, dirname(policy)),
  );
  return (path) => path !== policy && named.some((each) => `${resolve(path)}${sep}`.startsWith(`${each}${sep}`));
}

function placesIn(folder: string): Place[] {
  const names = yamlFilesIn(folder);
  const isFlat = names.some((name) => orgFile.test(name)) && !names.some((name) => fleetFile.test(name));
  const files = names.map((name) => ({
    path: join(folder, name),
    fleet: orgFile.test(name) ? null : (isFlat ? fileBesideOrg : fleetFile).exec(name)?.[1],
  }));
  const named = files.filter(({ fleet }) => fleet !== undefined).map(({ path }) => namedBy(path));
  const own = files.filter(({ path }) => !named.some((isNamed) => isNamed(path)));

  const unclear = own.filter(({ fleet }) => fleet === undefined).map(({ path }) => path);
  if (unclear.length > 0)
    throw new Error(`Cannot tell which layer these are, and no layer names them: ${unclear.join(', ')}. ${layout}`);
  const places = own.filter((file): file is { path: string; fleet: string | null } => file.fleet !== undefined);
  if (places.length === 0) throw new Error(`${folder} holds no layer. ${layout}`);
  for (const { fleet, path } of places) {
    const first = places.find((other) => other.fleet === fleet)?.path;
    if (first !== path) throw new Error(`${first} and ${path} are both the layer ${originOf(fleet)}. Keep one.`);
    if (fleet !== null && !FleetName.safeParse(fleet).success)
      throw new Error(`${path}: "${fleet}" cannot be a fleet's name. ${layout}`);
  }
  return places.sort((one, other) => Number(other.fleet === null) - Number(one.fleet === null));
}

/** The organisation's first; with `only`, that fleet's alone. Throws with the faults of every file that cannot be read. */
export function readPolicyFolder(folder: string, only?: string): LayerFile[] {
  const places = placesIn(folder).filter(({ fleet }) => only === undefined || fleet === only);
  if (places.length === 0) throw new Error(`${folder} holds no layer for the fleet ${only}. ${layout}`);
  const errors: PolicyProblem[] = [];
  const layers = places.flatMap((place) => {
    try {
      return { ...place, document: readPolicyFile(place.path) };
    } catch (error) {
      if (!(error instanceof PolicyRefused)) throw error;
      errors.push(...inFiles([place], error.problem.errors));
      return [];
    }
  });
  if (errors.length > 0) throw new PolicyRefused(folder, errors);
  return layers;
}

/** Gives each problem the path of its file. One in a published layer that the folder lacks keeps that layer's name. */
export const inFiles = (layers: readonly Place[], problems: readonly PolicyProblem[]): PolicyProblem[] =>
  problems.map((problem) => {
    const { layer, file } = problem;
    const path = (layers.find(({ fleet }) => originOf(fleet) === layer) ?? layers[0])?.path;
    if (path === undefined || file === 'org' || file?.startsWith('fleet:')) return problem;
    if (file === undefined) return { ...problem, file: path };
    return /^([~/\\]|\w:)/.test(file) ? problem : { ...problem, file: join(dirname(path), file) };
  });
