/** Object storage and backups: what deletes there, and which local files a copy sends or overwrites. */
import { withText, type Word } from '../../invocation.js';
import { baseName } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { type Call } from '../call.js';
import { danger, dangerWith, defineProgram, type Inspect } from '../define.js';

/** `s3://bucket`, or rclone's `remote:path`. */
const isRemote = ({ text }: Word): boolean => /^(?::|[\w][\w. -]+:)/.test(text);

export const deletesObjects = danger(
  'infrastructure.storage-delete',
  'Deletes {what it is given} from remote storage; this cannot be undone.',
);

export function copiesObjects(call: Call, report: Report): void {
  const { operands, verb } = call;
  const pathOptions = {
    recursive:
      /sync|mirror/.test(verb) || call.invocation.program === 'rclone' || !!call.find('r', 'R', 'recursive', 'recurse'),
  };
  const target = operands.at(-1);
  if (!target || operands.length < 2) return;
  for (const source of operands.slice(0, -1)) {
    if (isRemote(target)) {
      if (source.text === '-') report.transmits();
      else if (!isRemote(source)) report.sends(source, pathOptions);
      continue;
    }
    const file = /(?:^|\/)\.{0,2}$/.test(target.text)
      ? withText(target, `${target.text}/${baseName(source.text)}`)
      : target;
    if (isRemote(source)) {
      if (target.text !== '-') report.downloads(file);
    } else {
      report.reads(source, pathOptions);
      report.writes(file);
    }
  }
}

/** A copy that, with one of these switches or with none named, also deletes what the source lacks. */
export const mirrorsObjects =
  (...switches: string[]): Inspect =>
  (call, report) => {
    copiesObjects(call, report);
    const option = call.flag(...switches);
    if (switches.length > 0 && !option) return;
    const reason = `Deletes whatever is in ${call.operands.at(-1)?.text ?? 'the target'} and not in the source.`;
    call.danger(report, 'infrastructure.storage-delete', reason, option);
  };

export const storagePrograms: readonly Program[] = [
  defineProgram({
    names: 'skopeo crane oras regctl',
    readOnly: 'inspect, ls, list-tags, digest',
    commands: {
      'delete|rm, manifest delete|rm, blob delete|rm, tag delete|rm, image delete|rm': deletesObjects,
      'copy, cp, tag': {},
    },
  }),
  defineProgram({
    pattern: /^kafka-(?:topics|consumer-groups)(?:\.sh)?$/,
    options: 'topic= group= bootstrap-server=',
    default: dangerWith(
      'delete',
      'infrastructure.storage-delete',
      'Deletes a Kafka topic with its messages, or a group with its offsets.',
    ),
  }),
  defineProgram({
    names: 'rabbitmqctl rabbitmqadmin',
    options: 'n|node= p|vhost=',
    commands: {
      'purge_queue, delete_queue, delete_vhost, reset, force_reset, purge, delete': danger(
        'infrastructure.storage-delete',
        'Deletes the messages of {the broker}.',
      ),
      'stop, stop_app, shutdown': danger('service.stop', 'Stops the broker; whatever depends on it is interrupted.'),
    },
  }),
  defineProgram({
    names: 'gsutil',
    globals: 'o= h= u= i=',
    readOnly: 'ls, du, stat',
    commands: {
      'rm|del|delete|remove, rb': deletesObjects,
      'cp, mv': { options: 'a= j= L= s= z=', inspect: copiesObjects },
      rsync: { options: 'n|dry-run x= y= a= j=', inspect: mirrorsObjects('d') },
    },
  }),
  defineProgram({
    names: 'rclone',
    options: `n|dry-run config= exclude= include= f|filter= transfers= checkers= bwlimit= log-file= log-level= min-age=
      max-age= backup-dir=`,
    readOnly: 'ls, lsd, lsl, lsf, lsjson, size, about, tree, listremotes',
    commands: {
      'delete, deletefile, purge, cleanup': deletesObjects,
      'sync, bisync': mirrorsObjects(),
      'copy, copyto, move, moveto': copiesObjects,
    },
  }),
  defineProgram({
    names: 's3cmd s4cmd s5cmd azcopy mc mcli b2 swift ossutil',
    options: 'n|dryrun|fake|dry-run c|config= endpoint-url= profile= exclude= include=',
    readOnly: 'ls, du, stat, list',
    always({ invocation: { program, args } }, report) {
      // `swift` is also the language, which runs its input when it is given a dash.
      if (program === 'swift' && args[0]?.text === '-') report.evaluatesInput('other');
    },
    commands: {
      'rm|del|remove|delete, rb, delete-bucket, bucket delete': deletesObjects,
      'sync, mirror': mirrorsObjects('delete', 'delete-removed', 'delete-destination', 'remove'),
      'cp, copy, put, get, mv': copiesObjects,
    },
  }),
  defineProgram({
    names: 'restic borg kopia',
    options: 'n|dry-run r|repo= p|password-file=',
    readOnly: 'snapshots, list, ls, info, stats',
    commands: {
      'forget, prune, delete, repo-delete, snapshot delete': danger(
        'infrastructure.storage-delete',
        'Deletes backups; they cannot be restored afterwards.',
      ),
    },
  }),
  defineProgram({
    names: 'hdfs hadoop',
    style: { singleDash: true },
    commands: {
      'dfs, fs': (call, report) =>
        (call.flag('rmr') ?? (call.flag('rm') && call.flag('r', 'R'))) && deletesObjects(call, report),
      namenode: dangerWith(
        'format',
        'infrastructure.storage-delete',
        'Formats the name node, which loses every file in the cluster.',
      ),
    },
  }),
];
