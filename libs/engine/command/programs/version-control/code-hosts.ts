/** The command lines of GitHub and GitLab. */
import type { ServiceCall } from '../../activity.js';
import { joinWords, withText, type Word } from '../../invocation.js';
import type { Report } from '../../program.js';
import type { Call } from '../call.js';
import { always, splitSetting } from '../common.js';
import { danger, dangerWith, defineProgram } from '../define.js';
import { CODE_HOST_ENDPOINTS, deletingMutation } from '../web-requests.js';

const HOSTED =
  `repo|project, release, issue, gist, snippet, secret, variable, run, cache, label, ssh-key, gpg-key, deploy-key,
  codespace|cs, mr, ci|pipeline, schedule, milestone, repo deploy-key, repo autolink`.split(/,\s+/);
const VIEWED = 'pr|mr|issue|repo|release|run|workflow|gist|label|ci|cache|project|ruleset';
const POSTS = /^(?:api|(?:issue|pr|mr|release|gist) (?:create|new|comment|note|edit|update|review|close))\b/;

const MAKES_PUBLIC = /^(?:private=false|visibility=public)$/;

function changesSettings(call: Call, fields: readonly Word[], report: Report): void {
  const [path] = call.operands;
  const deleting = deletingMutation(fields);
  const merging = fields.find(({ text }) => /^query=\s*mutation\b[^{]*\{\s*(?:merge|enqueue)PullRequest/.test(text));
  const opening = fields.find(({ text }) => MAKES_PUBLIC.test(text));
  const [, rule, effect] = CODE_HOST_ENDPOINTS.find(([pattern]) => pattern.test(path?.text ?? '')) ?? [];
  if (deleting)
    call.danger(report, 'data.http-delete', 'Deletes an object through the API of the code host.', deleting);
  else if (merging)
    call.danger(report, 'publish.merge', 'Merges a pull request through the API of the code host.', merging);
  else if (opening) call.danger(report, 'publish.make-public', 'Makes the repository public.', opening);
  else if (rule) call.danger(report, rule, `${effect} through the API of the code host.`, path);
}

function sendsFiles({ operands }: Call, report: Report): void {
  report.transmits();
  for (const file of operands) report.sends(file);
}

/** With a field or a body and no method, `gh api` posts. */
const methodOf = (call: Call): string =>
  call.value('method')?.text.toUpperCase() ?? (call.find('field', 'raw-field', 'input') ? 'POST' : 'GET');

function api(call: Call, report: Report): void {
  const fields = call.values('field', 'raw-field');
  const mutation = fields.find(({ text }) => /^query=\s*mutation\b[^{]*\{\s*(?:\w+\s*:\s*)?delete/.test(text));
  if (methodOf(call) === 'DELETE' || mutation) {
    const reason = `Deletes ${mutation ? 'an object' : call.targets('a resource')} through the API of the code host.`;
    call.danger(report, 'infrastructure.forge-delete', reason, mutation ?? call.find('method'));
  } else if (methodOf(call) !== 'GET') {
    changesSettings(call, fields, report);
  }
  for (const [, value] of call.values('field').map(splitSetting)) {
    if (value.text.startsWith('@')) report.sends(withText(value, value.text.slice(1)));
  }
}

export const codeHosts = defineProgram({
  names: 'gh glab',
  options:
    'R|repo= hostname= t|title= b|body= F|body-file= q|jq= json= S|search= l|label= n|notes= notes-file= d|desc= y|yes',
  readOnly: `${VIEWED.split('|')
    .flatMap((noun) => [`${noun} list|ls`, `${noun} view`, `${noun} status`])
    .join()},
    pr diff, mr diff, pr checks, run watch, search, status`,
  always(call, report) {
    const calls: ServiceCall = { kind: 'connects', path: '', caller: call.invocation };
    report.does([calls]);
    if (POSTS.test(joinWords([...call.path, ...call.operands.slice(0, 2)]).text)) report.transmits();
    for (const file of call.values('body-file', 'notes-file', 'input', 'env-file')) report.sends(file);
  },
  commands: {
    [HOSTED.flatMap((nouns) => nouns.split('|').map((noun) => `${noun} delete|remove`)).join()]: (call, report) => {
      const reason = `Deletes the ${call.path.at(-2)?.text} ${call.targets('in use')} from the code host; this cannot be undone.`;
      call.danger(report, 'infrastructure.forge-delete', reason);
    },
    'release delete-asset, project item-delete, project field-delete': danger(
      'infrastructure.forge-delete',
      'Deletes {what it is given} from the code host; this cannot be undone.',
    ),
    api: {
      options: 'X|method= F|field= f|raw-field= H|header= input= p|preview= cache=',
      inspect: api,
      readOnly: (call) => methodOf(call) === 'GET',
    },
    'repo sync': dangerWith(
      'force',
      'git.force-push',
      'Overwrites the branch of {this repository} with that of its source.',
    ),
    'pr checkout': {
      options: 'f|force',
      inspect: dangerWith(
        'force',
        'git.reset-hard',
        'Resets the local branch to the pull request, discarding its own commits.',
      ),
    },
    'gist create|new, snippet create, release upload, release create': sendsFiles,
    'secret set, variable set': { options: 'f|env-file=' },
    'auth token': danger('credentials.print-stored', 'Prints the stored access token of the code host.'),
    'auth status': {
      options: 't|show-token h|hostname=',
      inspect: dangerWith('show-token', 'credentials.print-stored', 'Prints the stored access token of the code host.'),
      readOnly: always,
    },
  },
});
