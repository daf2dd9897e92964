/** Judges a `container` action by its mounts and its `docker run` flags. */
import type { ContainerAction } from '#contract';
import { literal } from '../../command/invocation.js';
import { optionReader, type Option } from '../../command/options.js';
import type { Hit } from '../../rule.js';
import type { Guards, JudgeResource } from '../guards.js';
import { normalisePath } from '../paths/path.js';
import { rules } from '../rules.js';
import { judgeMount } from './mounts.js';

const readFlags = optionReader(
  'v|volume= mount= B|bind= volumes-from= env-file= privileged? cap-add= device= security-opt= ' +
    'pid= ipc= uts= userns= cgroupns= net|network= e|env= l|label= w|workdir= u|user= p|publish= name=',
);

const nothingAllowed = { value: [], source: 'builtin' };

export function judgeContainer({ spec }: Guards, judge: JudgeResource, action: ContainerAction): Hit[] {
  // A flag and its value may come as one item: "--cap-add SYS_ADMIN".
  const words = (action.flags ?? []).flatMap((flag) => /^\s*(-[\w-]+)\s+(\S.*)$/s.exec(flag)?.slice(1) ?? flag.trim());
  const flags = readFlags(words.map(literal));
  const values = (name: string) => flags.values(name).map(({ text }) => text);
  const allowed = spec.allowedMounts ?? nothingAllowed;

  const sources = [
    ...(action.mounts ?? []).flatMap((mount) => (typeof mount === 'string' ? sourcesOf(mount) : mount.source)),
    ...[...values('volume'), ...values('mount')].flatMap(sourcesOf),
    ...values('bind').flatMap((binds) => binds.split(',').flatMap(sourcesOf)),
  ].filter((source) => !isVolumeName(source));

  return [
    ...sources.flatMap((source) => {
      const path = normalisePath(source);
      // On Linux a backslash is part of a name, so `/tmp\..` must not pass for something else.
      const known = !/[$`]/.test(path) && !(source.startsWith('/') && source.includes('\\'));
      return [
        ...judgeMount(path, known, allowed),
        ...judge({ kind: 'file', access: 'read', path, recursive: true, known }),
      ];
    }),
    ...values('volumes-from').flatMap((name) => judgeMount(`the volumes of ${name}`, false, allowed)),
    ...values('env-file').flatMap((file) => judge({ kind: 'file', access: 'read', path: normalisePath(file) })),
    ...flags.all.filter(unconfines).map(({ name, value }) => {
      const text = value ? `--${name}=${value.text}` : `--${name}`;
      return {
        rule: rules.unconfined,
        reason: `Starts a container with ${text}, which opens a way into the host.`,
        text,
      };
    }),
  ];
}

const isVolumeName = (source: string): boolean => /^[a-z\d][\w.-]*$/i.test(source);

/** The host side of `SOURCE:TARGET:OPTIONS`, or of `type=bind,source=…`. A volume's `device` is a host path too. */
function sourcesOf(mount: string): string[] {
  if (!/^"?[a-z-]+=/i.test(mount)) return [/^(?:[a-z]:(?=[\\/]))?[^:]*/i.exec(mount)?.[0] ?? mount];
  const isBind = /(?:^|,)"?type=bind/i.test(mount);
  return [...mount.matchAll(/(?:^|,)"?(?:source|src|volume-opt=device)=([^,"]*)/gi)].map(([, source = '']) =>
    isBind && isVolumeName(source) ? `./${source}` : source,
  );
}

function unconfines({ name, value }: Option): boolean {
  const text = value?.text.toLowerCase() ?? '';
  switch (name) {
    case 'privileged':
      return text !== 'false';
    case 'cap-add':
      return /all|sys_|dac_|net_admin|bpf/.test(text);
    case 'security-opt':
      return /unconfined|disable|no-new-privileges[=:]false/.test(text);
    case 'device':
      return true;
    default:
      return text === 'host' && ['pid', 'ipc', 'uts', 'userns', 'cgroupns', 'network'].includes(name);
  }
}
