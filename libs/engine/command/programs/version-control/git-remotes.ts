/** The git subcommands that reach another repository. */
import { withText, type Word } from '../../invocation.js';
import type { Report } from '../../program.js';
import type { Call } from '../call.js';
import { always, isUrl, listed } from '../common.js';
import type { Commands, Inspect } from '../define.js';
import { inspectSetting, settingsOf } from './git-config.js';
import { inRepository } from './git-work-tree.js';

const SCP_ADDRESS = /^(?:[\w.-]+@)?([\w-]+(?:\.[\w-]+)+):(.*)$/;
/** The same with a host that has no dot, such as an alias in `~/.ssh/config`. One letter is a drive. */
const SCP_ALIAS = /^(?:[\w.-]+@)?([\w-]{2,}):(?!:|\/\/)/;
const LOCAL_PATH = /^(?:[/.~]|file:)/;
/** Remotes and branches that a host builds and serves as soon as they are pushed to. */
const DEPLOYING_REMOTE =
  /^(?:heroku|dokku|piku|scalingo|clever|azure-app|wpengine|prod|production|live)(?:-\w+)?$|git\.heroku\.com|^dokku@/;
const DEPLOYING_BRANCH = /(?:^|:)gh-pages$/;
const TRANSPORT_OPTIONS = 'upload-pack= depth= j|jobs= o|server-option= filter= shallow-since=';

function contacts(report: Report, address: Word | undefined): void {
  if (!address) return;
  const [, host, path] = SCP_ADDRESS.exec(address.text) ?? [];
  const [, helper] = address.text.split(/^ext::/);
  const [, alias] = SCP_ALIAS.exec(address.text) ?? [];
  if (helper) report.runsHelper(withText(address, helper.replaceAll('% ', ' ')));
  else if (isUrl(address) && !address.text.startsWith('file:')) report.fetches(address);
  else if (host) report.fetches(withText(address, `ssh://${host}/${path}`));
  else if (LOCAL_PATH.test(address.text)) return;
  else if (alias) report.connects({ ...address, text: alias, known: true });
  else if (!address.known) report.connects();
}

const transfers: Inspect = (call, report) => {
  contacts(report, call.value('repo', 'remote') ?? call.operands[0]);
  for (const program of call.values('upload-pack', 'receive-pack')) {
    if (!/(?:^|\/)git-(?:upload|receive)-pack$/.test(program.text)) report.runsHelper(program);
  }
};

function deploys(call: Call, report: Report): void {
  const [remote, ...refs] = call.operands;
  const target =
    remote && DEPLOYING_REMOTE.test(remote.text) ? remote : refs.find(({ text }) => DEPLOYING_BRANCH.test(text));
  if (target) call.danger(report, 'publish.deploy', `Pushes to ${target.text}, which deploys what it is sent.`, target);
}

function push(call: Call, report: Report): void {
  transfers(call, report);
  const [remote, ...refs] = call.operands;
  const where = remote?.text ?? 'the remote';
  const forced = call.flag('force', 'force-with-lease') ?? call.operands.find(({ text }) => text.startsWith('+'));
  const mirror =
    call.flag('mirror') ??
    settingsOf(call).find(([key, { text }]) => /^remote\..+\.mirror$/.test(key) && text !== 'false')?.[1];
  const emptied = refs.filter(({ text }) => /^\+?:./.test(text));
  const deleting = call.flag('delete', 'prune') ?? emptied[0];
  if (mirror) {
    const reason = `Makes ${where} a mirror of this repository, overwriting or deleting every branch that differs.`;
    call.danger(report, 'git.force-push', reason, mirror);
  } else if (forced) {
    const branches = listed(refs, 'the current branch');
    const reason = `Overwrites the history of ${branches} on ${where}; other people's commits can be lost.`;
    call.danger(report, 'git.force-push', reason, forced, ...refs.filter(({ text }) => text.startsWith('+')));
  }
  if (deleting) {
    const gone = (call.flag('delete') ? refs : emptied).map((ref) => withText(ref, ref.text.replace(/^\+?:/, '')));
    call.danger(report, 'git.delete-push', `Deletes ${listed(gone, 'branches')} from ${where}.`, deleting, ...emptied);
  }
  if (!mirror && !forced && !deleting) deploys(call, report);
}

export const remoteCommands: Commands = {
  push: {
    options: `f|force no-force force-with-lease? force-if-includes mirror d|delete prune n|dry-run no-dry-run
        u|set-upstream o|push-option= repo= exec|receive-pack= all tags follow-tags no-verify progress porcelain
        q|quiet v|verbose`,
    inspect: push,
  },
  'fetch, pull': {
    options: `${TRANSPORT_OPTIONS} f|force p|prune s|strategy= X|strategy-option=`,
    inspect: transfers,
  },
  'ls-remote': {
    options: `${TRANSPORT_OPTIONS} h|heads exec|upload-pack=`,
    inspect: transfers,
    readOnly: always,
  },
  'clone, submodule add': {
    options: `${TRANSPORT_OPTIONS} u|upload-pack= b|branch= o|origin= c|config= reference= template= separate-git-dir= name=`,
    inspect(call, report) {
      transfers(call, report);
      const [, folder] = call.operands;
      if (folder) report.writes(inRepository(call, folder));
      for (const template of call.values('template')) inspectSetting('init.templatedir', template, report);
    },
  },
  remote: { readOnly: ({ operands }) => operands.length === 0 },
  'remote add, remote set-url': { options: 't= m=', inspect: (call, report) => contacts(report, call.operands[1]) },
  archive: {
    options: 'o|output= remote= exec|upload-pack= format= prefix=',
    inspect(call, report) {
      transfers(call, report);
      for (const output of call.values('output')) report.writes(inRepository(call, output));
    },
  },
};
