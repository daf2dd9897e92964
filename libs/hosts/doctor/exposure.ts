/** Says whether an installed hook can be redirected or turned off, and by what. */
import { readFileSync } from 'node:fs';
import { orNothing } from '../gather/disk.js';
import { whyProgramReplaceable, whyReplaceable } from '../managed/ownership.js';
import { parsePin } from '../managed/pin.js';
import { locate, pinFiles, type Machine } from '../managed/places.js';
import { programsIn } from '../managed/start-script.js';
import { redirects, turnsOff, type Gap } from './gap.js';
import { admitsOnlyManaged, type FoundHook, type Installed } from './installed.js';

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

function gapsOfPin(machine: Machine): Gap[] {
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

function gapsWithoutPin({ hook }: FoundHook, profile: string): Gap[] {
  const programs = hook.command.slice(0, hook.command.indexOf(' hook ')).match(/(?<=')\/[^']+|(?<!\S)\/\S+/g) ?? [];
  return [
    redirects('user', `GATEHOUSE_URL, GATEHOUSE_KEY or NODE_OPTIONS in the agent's environment, or ${profile}`),
    ...(programs.length === 0 ? [redirects('user', 'another "gatehouse" on the PATH')] : []),
    ...programs.flatMap((path) => replacing(path, whyProgramReplaceable(path))),
  ];
}

function gapsOfFile({ path, keptBy }: FoundHook): Gap[] {
  if (keptBy !== 'administrator') return [turnsOff(keptBy, `editing ${path}`)];
  const why = whyReplaceable(path);
  return why ? [turnsOff('user', `editing the administrator's settings: ${why}`)] : [];
}

export function gapsOfHost({ host, machine, files }: Installed, { keptBy, isPinned }: FoundHook): Gap[] {
  const isClosed = ({ closedBy }: Gap) => closedBy && (closedBy === 'pin' ? isPinned : keptBy === 'administrator');
  const gaps = host.doctor
    .gaps()
    .filter((gap) => !isClosed(gap) && (gap.platform ?? machine.platform) === machine.platform);
  if (!host.settings.files.project || files.some((file) => admitsOnlyManaged(host, file))) return gaps;
  const { onlyManagedHooks } = host.managed;
  const unless = onlyManagedHooks ? `, unless an administrator sets ${onlyManagedHooks}` : '';
  return [...gaps, turnsOff('project', `a hook of its own, which can act or change a call unjudged${unless}`)];
}

/** `profile` is the path of the user's. */
export function exposureOfHook(installed: Installed, found: FoundHook, profile: string): HookExposure {
  const gaps = [
    ...(found.isPinned ? gapsOfPin(installed.machine) : gapsWithoutPin(found, profile)),
    ...gapsOfFile(found),
    ...gapsOfHost(installed, found),
  ];
  return {
    host: installed.host.name,
    file: found.path,
    pinned: found.isPinned,
    can_be_redirected: gaps.some(({ effect }) => effect === 'redirects'),
    can_be_turned_off: gaps.some(({ effect }) => effect === 'turns_off'),
    gaps: gaps.map(({ effect, by, through }) => ({ effect, by, through })),
  };
}
