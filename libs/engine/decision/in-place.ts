/** What becomes of a built-in hit once it is known where the agent works, and what is its own. */
import type { Activity } from '#contract';
import type { Analysis } from '../command/analyse.js';
import type { Invocation } from '../command/invocation.js';
import { nameSet } from '../command/name-lists.js';
import { commandRules } from '../command/rules.js';
import { isTemporary, isWithin, type Place } from '../own-work/places.js';
import type { Hit } from '../rule.js';
import { lineage } from './circumstances.js';

/** A container shares its machine's kernel, and may be given the right to stop it. */
const ENTERS_CONTAINER = nameSet(
  'docker docker-compose podman podman-compose nerdctl kubectl oc crictl ctr lxc-attach',
);
const THIS_MACHINE =
  /^(?:[^@]*@)?(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?|\.|\\\\\.|\$\(?\{?(?:hostname|env:computername).*)$/i;
const NAMES_MACHINE = /^(?:-H|--host|[/-]m|-ComputerName|-CN)$/i;

function stopsAnotherMachine(invocation: Invocation, { targets, invocations }: Analysis): boolean {
  const launcher = lineage(invocation).find(({ remote }) => !remote);
  if (launcher && launcher !== invocation)
    return !ENTERS_CONTAINER.has(launcher.program) && !THIS_MACHINE.test(targets.get(launcher)?.text ?? '');
  // A block of PowerShell's has no parent, so the machine is looked for in the whole command.
  if (invocation.remote) return !invocations.some(({ args }) => args.some(({ text }) => THIS_MACHINE.test(text)));
  // To the Unix `shutdown`, `-H` means halt.
  if (invocation.shell === 'bash' && invocation.program !== 'systemctl') return false;
  const option = invocation.args.findIndex(({ text }) => NAMES_MACHINE.test(text) && text !== '-h');
  const machine = option < 0 ? undefined : invocation.args[option + 1];
  return (
    machine?.known === true && machine.text.split(',').every((name) => !THIS_MACHINE.test(name.replace(/^\\\\/, '')))
  );
}

/** Ruleset 2 asks about rebooting another machine, which ruleset 1 denies. */
export function withRemoteShutdown(hit: Hit, analysis: Analysis): Hit {
  if (hit.rule.id !== 'hardline.shutdown' || !hit.invocation || !stopsAnotherMachine(hit.invocation, analysis))
    return hit;
  const reason = 'Shuts down or reboots another machine, stopping everything that runs on it.';
  return { ...hit, rule: commandRules['service.remote-shutdown'], reason };
}

/** A name such as `/tmp/report-*` is as narrow as a list of files. */
const NAMED_FILES = /\/[^/*?[]{3,}[^/]*$/;

/** A wildcard is no finding inside the project, nor where it is not known which folder is meant. */
const isWildcardAtHome = ({ path, remote }: Activity, place: Place): boolean =>
  path.startsWith('$') || (isTemporary(path) && NAMED_FILES.test(path)) || (!remote && place.isInProject(path));

/** Two rules are raised on a suspicion, which only the place can bear out. */
export function holdsIn(place: () => Place, { rule, losses: [loss] = [] }: Hit): boolean {
  if (rule.id === 'git.discard-unsaved')
    return !!loss && !!place().unsaved?.some((path) => isWithin(path, place().locate(loss.path)));
  return rule.id !== 'data.wildcard' || !loss || !isWildcardAtHome(loss, place());
}

export const withOwnWork = (hit: Hit, own: ReadonlySet<Activity>): Hit =>
  hit.losses?.length && hit.losses.every((loss) => own.has(loss)) ? { ...hit, ownWork: true } : hit;
