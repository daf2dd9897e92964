/** A replay's report in words. */
import type { NotReplayed, Reason, ReplayReport, Sample } from '#compliance/verifier';
import { cutAt, visibleLine } from '#contract';

const longestAction = 120;

const meanings: Record<Reason, string> = {
  masked: 'Masked: the text that was judged held a secret, and is not stored.',
  erased: 'Erased: the record is gone.',
  content_not_kept: 'Content not kept: the verdict rests on a file or a script, which is not stored.',
  engine_version: 'Another engine version: only the engine that decided them can replay them.',
  before_export:
    'The export begins too late: export the log from its start, with no --from, or add the earlier files to this command.',
  unconfirmed: 'Unconfirmed: the record agrees with the engine, but the rest of the export does not bear it out.',
  engine_limit: 'A fault or a limit of the engine, which need not come again.',
  unreadable: 'Unreadable: try a newer Gatehouse. If this is the newest, no Gatehouse wrote that.',
};

const answerText = ({ verdict, rule }: NonNullable<Sample['recorded']>): string =>
  rule === null ? verdict : `${verdict} (${rule})`;

function sampleLines({ seq, at, id, fleet, action, recorded, replayed, detail }: Sample, again: string): string[] {
  const other = replayed && replayed.verdict !== recorded?.verdict ? `; ${again} ${answerText(replayed)}` : '';
  const verdicts = recorded && `Recorded ${answerText(recorded)}${other}.`;
  const more = [verdicts, detail].filter(Boolean).join(' ');
  const what = action === undefined ? id : `${fleet}  ${cutAt(action, longestAction)}`;
  return [`  Event ${seq}  ${at}  ${what}`, ...(more ? [`    ${more}`] : [])];
}

function listed(samples: readonly Sample[], count: number, again: string): string[] {
  const rest = count - samples.length;
  return [
    ...samples.flatMap((sample) => sampleLines(sample, again)),
    ...(rest > 0 && samples.length > 0 ? [`  And ${rest} more. --examples ${count} lists them.`] : []),
  ];
}

const reasonLines = ({ reason, count, doubtful, examples }: NotReplayed): string[] => [
  '',
  `${count} not replayed. ${meanings[reason]}`,
  ...(doubtful > 0 ? [`  LOOK AT ${doubtful} of them, which come first: the export speaks against them.`] : []),
  ...listed(examples, count, 'what the export has gives'),
];

function conclusion({ decisions, matched, differing, not_replayed, doubtful }: ReplayReport): string {
  if (decisions === 0) return 'The range holds no decisions, so none was replayed.';
  const rest = `${not_replayed} cannot be replayed${doubtful > 0 ? ` (${doubtful} to look at)` : ''}`;
  const counts = `Of ${decisions} decision(s), ${matched} match, ${differing} differ and ${rest}.`;
  if (differing > 0) return `REPLAY FAILED. ${counts}`;
  return matched === 0 ? `NOTHING WAS REPLAYED. ${counts}` : counts;
}

export function replayText(report: ReplayReport): string {
  const { differing, differences, reasons, from_start, matched, matched_with_scripts: scripted } = report;
  return [
    ...(differing > 0 ? ['', `${differing} differ:`, ...listed(differences, differing, 'replayed')] : []),
    ...reasons.flatMap(reasonLines),
    '',
    ...(from_start || matched === 0
      ? []
      : ['The export does not begin with the log, so keys, labels and freezes from before it are taken on trust.']),
    ...(scripted > 0
      ? [`${scripted} of the matches run a script that is not stored: what it held is taken on trust.`]
      : []),
    conclusion(report),
  ]
    .map(visibleLine)
    .join('\n');
}
