/** Says whether an installed hook can be redirected or turned off, and by what. */
import { readFileSync } from 'node:fs';
import { orNothing } from '../gather/disk.js';
import type { Host } from '../host.js';
import { whyProgramReplaceable, whyReplaceable } from '../managed/ownership.js';
import { parsePin } from '../managed/pin.js';
import { locate, pinFiles, type Machine } from '../managed/places.js';
import { programsIn } from '../managed/start-script.js';
import type { InstalledHook } from '../settings/handlers.js';
import { redirects, turnsOff, type Gap } from './gap.js';

/** Whose settings a file holds. */
export type Keeper = 'administrator' | 'user' | 'project';

interface Placement {
  readonly host: Host;
  readonly machine: Machine;
  readonly path: string;
  readonly keptBy: Keeper;
  readonly hook: InstalledHook;
  readonly isPinned: boolean;
  /** Whether the host also runs the hooks of users and projects. */
  readonly runsOtherHooks: boolean;
  /** The path of the user's profile. */
  readonly profile: string;
}

export interface HookExposure {
  readonly host: string;
  readonly file: string;
  readonly pinned: boolean;
  readonly can_be_redirected: boolean;
  readonly can_be_turned_off: boolean;
  readonly gaps: readonly Pick<Gap, 'effect' | 'by' | 'through'>[];
}

const replacing = (what: string, why: string | undefined): Gap[] =>
  why ? [redirects('user', `replacing ${what}: ${why}`)] : [];

function gapsOfPin({ machine }: Placement): Gap[] {
  const files = pinFiles(machine.platform);
  const [script, pinPath] = [locate(machine, files.script), locate(machine, files.pin)];
  const [node, gatehouse] = orNothing(() => programsIn(readFileSync(script, 'utf8'))) ?? [];
  const pin = orNothing(() => parsePin(readFileSync(pinPath)));
  return [
    ...replacing('the pin or the script that starts the hook', whyReplaceable(script) ?? whyReplaceable(pinPath)),
    ...replacing('Node', node && whyProgramReplaceable(node)),
    ...replacing('Gatehouse', gatehouse && whyProgramReplaceable(gatehouse)),
    ...(pin?.tenant
      ? [redirects('user', "putting another key of the same server in the place of the workload's saved one")]
      : []),
  ];
}

function gapsWithoutPin({ hook, profile }: Placement): Gap[] {
  const programs = hook.command.slice(0, hook.command.indexOf(' hook ')).match(/(?<=')\/[^']+|(?<!\S)\/\S+/g) ?? [];
  return [
    redirects('user', `GATEHOUSE_URL, GATEHOUSE_KEY or NODE_OPTIONS in the agent's environment, or ${profile}`),
    ...(programs.length === 0 ? [redirects('user', 'another "gatehouse" on the PATH')] : []),
    ...programs.flatMap((path) => replacing(path, whyProgramReplaceable(path))),
  ];
}

function gapsOfFile({ path, keptBy }: Placement): Gap[] {
  if (keptBy !== 'administrator') return [turnsOff(keptBy, `editing ${path}`)];
  const why = whyReplaceable(path);
  return why ? [turnsOff('user', `editing the administrator's settings: ${why}`)] : [];
}

export function gapsOf(placement: Placement): Gap[] {
  const { host, machine, keptBy, isPinned, runsOtherHooks } = placement;
  const { onlyManagedHooks } = host.managed;
  const isClosed = ({ closedBy }: Gap) => closedBy && (closedBy === 'pin' ? isPinned : keptBy === 'administrator');
  const unless = onlyManagedHooks ? `, unless an administrator sets ${onlyManagedHooks}` : '';
  return [
    ...(isPinned ? gapsOfPin(placement) : gapsWithoutPin(placement)),
    ...gapsOfFile(placement),
    ...host.doctor.gaps().filter((gap) => !isClosed(gap) && (gap.platform ?? machine.platform) === machine.platform),
    ...(runsOtherHooks && host.settings.files.project
      ? [turnsOff('project', `a hook of its own, which can act or change a call unjudged${unless}`)]
      : []),
  ];
}

export function exposureOfHook(placement: Placement): HookExposure {
  const gaps = gapsOf(placement).map(({ effect, by, through }) => ({ effect, by, through }));
  return {
    host: placement.host.name,
    file: placement.path,
    pinned: placement.isPinned,
    can_be_redirected: gaps.some(({ effect }) => effect === 'redirects'),
    can_be_turned_off: gaps.some(({ effect }) => effect === 'turns_off'),
    gaps,
  };
}
