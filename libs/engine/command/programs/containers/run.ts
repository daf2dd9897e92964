/** Starting a container, or a command in one: its mounts, its privileges and its payload. */
import { joinWords, withText, type Word } from '../../invocation.js';
import { optionReader, type Option } from '../../options.js';
import { pathOf } from '../../paths.js';
import type { Report } from '../../program.js';
import type { Call } from '../call.js';
import { splitSetting } from '../common.js';
import type { Subcommand } from '../define.js';

const VALUED = `add-host annotation arch a|attach authfile blkio-weight blkio-weight-device cap-add cap-drop
  cgroup-parent cgroupns cgroups cidfile cpu-count cpu-percent cpu-period cpu-quota cpu-rt-period cpu-rt-runtime
  c|cpu-shares cpus cpuset-cpus cpuset-mems detach-keys device device-cgroup-rule device-read-bps device-read-iops
  device-write-bps device-write-iops dns dns-opt|dns-option dns-search domainname entrypoint e|env env-file
  env-from-file expose gidmap gpus group-add health-cmd health-interval health-retries health-start-interval
  health-start-period health-timeout h|hostname index ip ip6 ipc isolation kernel-memory l|label label-file link
  link-local-ip log-driver log-opt mac-address m|memory memory-reservation memory-swap memory-swappiness mount name
  net|network net-alias|network-alias oom-score-adj os pid pids-limit platform pod p|publish pull restart runtime
  secret security-opt shm-size stop-signal stop-timeout storage-opt sysctl timeout tmpfs tz uidmap ulimit u|user
  userns uts v|volume volume-driver volumes-from w|workdir`;
const RUN_OPTIONS = `d|detach i|interactive t|tty ${VALUED.replace(/\S+/g, '$&=')}`;
const SWITCH =
  /^(?:.|detach|interactive|tty|rm|init|privileged|read-only|publish-all|quiet|replace|build|service-ports|remove-orphans|no-.*)$/;
/** How often the options are taken up again after a word that may not have been the image. */
const SHOWS_ENVIRONMENT = /(?:^|[/;&|]\s*|-c )(?:printenv\b|(?:env|set|export(?: -p)?)\s*(?:$|[;&|>]))/;
const RESUMPTIONS = 8;

const readRunOptions = optionReader(RUN_OPTIONS, { stopAtOperand: true });

const ENGINE_SOCKET =
  /\/(?:docker|podman|containerd|crio)\.sock$|^(?:\/var)?\/run(?:\/(?:docker|podman|containerd))?$|docker_engine$/;
const GRANTS_HOST = new Map([
  ['privileged', /^(?!(?:false|f|0)$)/i],
  ['use-api-socket', /^(?!(?:false|f|0)$)/i],
  ['cap-add', /(?:^|,)(?:CAP_)?(?:ALL|SYS_ADMIN|SYS_MODULE|SYS_RAWIO|DAC_READ_SEARCH)(?:,|$)/i],
  ['pid', /^host$/],
  ['device', /^\/dev\/(?:sd|vd|xvd|nvme|mmcblk|mem|mapper)/],
]);
const VOLUME_SOURCE = /^(?:[a-z]:(?=[\\/].*:))?(?:\$\{[^{}]*\}|[^:])*/i;

/** The host side of `-v SOURCE:TARGET`. A bare name is a volume, and a lone path is an anonymous one. */
function volumeSource(volume: Word): Word | undefined {
  const source = VOLUME_SOURCE.exec(volume.text)?.[0] ?? '';
  if (source === volume.text) return volume.known ? undefined : volume;
  return /^[\w][\w.-]*$/.test(source) ? undefined : withText(volume, source);
}

function mountSource(mount: Word): Word | undefined {
  const fields = new Map(
    mount.text.split(',').map((field) => {
      const [name, value] = splitSetting(withText(mount, field.replaceAll('"', '')));
      return [name.toLowerCase(), value];
    }),
  );
  const device = /(?:^|,)"?volume-opt=device=(\/[^,"]*)/.exec(mount.text)?.[1];
  if (device) return withText(mount, device);
  return fields.get('type')?.text.toLowerCase() === 'bind' ? (fields.get('source') ?? fields.get('src')) : undefined;
}

export function mountsHost(call: Call, report: Report, source: Word, option: Option): void {
  report.mounts(source);
  const path = pathOf(source, call.invocation);
  const exposed = /^(?:[A-Z]:)?\/$/.test(path)
    ? "the host's whole file system"
    : ENGINE_SOCKET.test(path) && 'the container engine';
  if (!exposed) return;
  const reason = `Gives a container ${exposed} (${path}), and so control of the host.`;
  call.danger(report, 'privilege.container-mount', reason, option);
}

function inspectOption(call: Call, report: Report, option: Option): void {
  const { name, value } = option;
  const source = value && (name === 'volume' ? volumeSource(value) : name === 'mount' ? mountSource(value) : undefined);
  if (source) mountsHost(call, report, source, option);
  if (!GRANTS_HOST.get(name)?.test(value?.text ?? '')) return;
  const reason = `Runs a container with --${name}${value ? `=${value.text}` : ''}, which lets it take over the host.`;
  call.danger(report, 'privilege.container', reason, option);
}

/** An option after the "image" shows that it was really `$FLAGS`, or the value of an option that is not defined here. */
function resumed(call: Call): { options: readonly Option[]; operands: readonly Word[] } {
  let { all: options, operands } = call.options;
  for (let round = 0; round < RESUMPTIONS && /^--?[a-z]/i.test(operands[1]?.text ?? ''); round++) {
    const last = options.at(-1);
    if (operands[0]?.known && (!last || last.value || SWITCH.test(last.name))) break;
    const more = readRunOptions(operands.slice(1));
    options = [...options, ...more.all];
    operands = more.operands;
  }
  return { options, operands };
}

/** Podman's `exec --latest` names no container, so the command starts at once. */
function afterLatest({ verb, invocation: { args } }: Call, options: readonly Option[]): readonly Word[] | undefined {
  const latest = verb === 'exec' ? options.find(({ name }) => name === 'latest' || name === 'label') : undefined;
  return latest && readRunOptions(args.slice(args.indexOf(latest.word) + 1)).operands;
}

/** The first operand is the image or the container; the rest is the command. */
export const runsInContainer: Subcommand = {
  options: RUN_OPTIONS,
  stopAtOperand: true,
  inspect(call, report) {
    const { options, operands } = resumed(call);
    for (const option of options) inspectOption(call, report, option);
    const entrypoint = call.value('entrypoint');
    const unnamed = afterLatest(call, options);
    report.runsOn(unnamed ? undefined : operands[0]);
    const rest = unnamed ?? operands.slice(operands[1]?.text === '--' ? 2 : 1);
    const command = entrypoint?.text ? [entrypoint, ...rest] : rest;
    // Arguments that start with an option go to the image's own entry point, which is not known.
    if (command[0]?.text.startsWith('-')) return;
    if (SHOWS_ENVIRONMENT.test(joinWords(command).text)) for (const file of call.values('env-file')) report.reads(file);
    const variables = call.values('env').filter(({ text }) => text.includes('='));
    report.runs(command, { remote: true, cwd: call.value('workdir'), env: new Map(variables.map(splitSetting)) });
  },
};

/** `cp` between the host and `CONTAINER:PATH`. */
export function copiesWithContainer({ operands: [source, target] }: Call, report: Report): void {
  if (!source || !target) return;
  const path = (word: Word) => withText(word, word.text.replace(/^[\w][\w./-]+:/, ''));
  if (path(target).text === target.text) report.reads(path(source), { recursive: true });
  else report.sends(source, { recursive: true });
  report.writes(path(target));
}
