/** `gatehouse approvals list`, `show` and `answer`. */
import { Argument, Option, type Command } from 'commander';
import { allOf, GatehouseError, type Client } from '#client';
import {
  actionText,
  approvalContext,
  approvalCoverage,
  approvalOutcome,
  ApprovalStatus,
  Choice,
  freezeText,
  phraseText,
  progressText,
  Scope,
  type Approval,
} from '#contract';
import { connect } from '../../connection.js';
import { futureTime } from '../../options.js';
import { note, present, table, wantsJson, type Columns } from '../../output.js';
import { requestLines } from './request-lines.js';

const widest = 100;
const widestValue = 40;

export const secondsLeft = ({ expires_at }: Approval): number =>
  Math.max(0, Math.ceil((Date.parse(expires_at) - Date.now()) / 1000));

/** A frozen fleet asks nothing, so an empty inbox would mislead. An agent's key is not told. */
export async function noteFreezes(client: Client, fleet?: string): Promise<void> {
  try {
    const { items } = await client.fleets.freezes();
    for (const freeze of items) if ((fleet ?? freeze.fleet) === freeze.fleet) note(freezeText(freeze));
  } catch (error) {
    if (!(error instanceof GatehouseError && error.status === 403)) throw error;
  }
}

const columns: Columns<Approval> = {
  ID: 'id',
  STATUS: (approval) => (approval.status === 'pending' ? `${secondsLeft(approval)}s left` : approval.status),
  FLEET: 'fleet',
  AGENT: ({ agent, key_name }) => agent ?? key_name,
  RULES: ({ findings }) => [...new Set(findings.filter(({ cleared }) => !cleared).map(({ rule }) => rule))].join(','),
  ACTION: ({ action }) => {
    const text = actionText(action);
    return text.length > widest ? `${text.slice(0, widest)}… (${text.length - widest} more characters)` : text;
  },
};

/** `approvals show` has the rest. */
function contextOf(approval: Approval): string | undefined {
  const { kube_context, cloud_profile, branch } = approval.context ?? {};
  return approvalContext({ ...approval, context: { kube_context, cloud_profile, branch } }, widestValue) || undefined;
}

const wordsOf = ({ justification }: Approval) =>
  justification ? phraseText([{ quote: justification }], widestValue) : undefined;

const columnsFor = (approvals: readonly Approval[]): Columns<Approval> => ({
  ...columns,
  ...(approvals.some(progressText) && { APPROVERS: (approval) => progressText(approval) || undefined }),
  ...(approvals.some(contextOf) && { CONTEXT: contextOf }),
  ...(approvals.some(wordsOf) && { "AGENT'S WORDS (UNVERIFIED)": wordsOf }),
});

export function registerList(command: Command): void {
  command
    .addOption(
      new Option('--status <status>', 'which ones; of settled ones, the latest 100')
        .choices([...ApprovalStatus.options, 'all'])
        .default('pending'),
    )
    .option('--fleet <name>', 'of one fleet')
    .action(async ({ status, fleet }: { status: ApprovalStatus | 'all'; fleet?: string }) => {
      const list = (after?: string) =>
        connect().approvals.list({ status: status === 'all' ? undefined : status, fleet, after });
      const page = status === 'pending' ? { items: await allOf(list), next: null } : await list();
      if (status === 'pending' && !wantsJson(command)) await noteFreezes(connect(), fleet);
      present(command, page, ({ items }) =>
        table(items, columnsFor(items), status === 'pending' ? 'Nothing is waiting.' : 'There are none.'),
      );
    });
}

export function registerShow(command: Command): void {
  command.argument('<id>').action(async (id: string) => {
    present(command, await connect().approvals.get(id), (approval) =>
      [...requestLines(approval), '', approvalOutcome(approval)].join('\n'),
    );
  });
}

export function registerAnswer(command: Command): void {
  command
    .argument('<id>')
    .addArgument(new Argument('<choice>').choices(Choice.options))
    .addOption(
      new Option('--scope <scope>', 'what "session" and "always" cover (default: exact)').choices(Scope.options),
    )
    .option('--expires <time>', 'when the grant ends: a time, or a span such as 8h', futureTime)
    .option('--comment <text>', 'for the agent and the log')
    .action(
      async (
        id: string,
        choice: Choice,
        { scope, expires, comment }: { scope?: Scope; expires?: string; comment?: string },
      ) => {
        const approval = await connect().approvals.answer(id, { choice, scope, expires_at: expires, comment });
        const given = approval.status === 'pending' ? approval.answers.at(-1)?.choice : approval.choice;
        const why = approval.choices.includes(choice)
          ? 'is more than another approver gave'
          : 'cannot apply to this request';
        const narrowed = given === choice ? '' : ` "${choice}" ${why}.`;
        const covered = approval.scope
          ? `\nIt covers: ${phraseText(approvalCoverage(approval, approval.scope), Infinity)}`
          : '';
        present(command, approval, () => `${approvalOutcome(approval)}${narrowed}${covered}`);
      },
    );
}
