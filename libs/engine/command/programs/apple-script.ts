/** What an AppleScript tells the applications that hold a person's mail, messages and files to do. */
import type { Word } from '../invocation.js';
import type { Report } from '../program.js';
import type { RuleId } from '../rules.js';

const APPLICATION = /\bapp(?:lication)? "([^"]{1,40})"/gi;
const STRING = /"(?:[^"\\]|\\.)*"/g;

const COMMANDS: readonly (readonly [application: RegExp, verb: RegExp, rule: RuleId, effect: string])[] = [
  [/^(?:Mail|Messages|Microsoft Outlook)$/i, /\bsend\b/i, 'publish.message', 'send a message'],
  [/^Finder$/i, /\bempty (?:the )?trash\b/i, 'data.delete', 'empty the trash'],
  [
    /^(?:Mail|Messages|Microsoft Outlook|Notes|Reminders|Calendar|Contacts|Photos|Music)$/i,
    /\bdelete\b/i,
    'data.delete',
    'delete its data',
  ],
];

export function judgeAppleScript(lines: readonly Word[], report: Report): void {
  const script = lines.map(({ text }) => text).join('\n');
  const applications = [...script.matchAll(APPLICATION)].map(([, name = '']) => name);
  const code = script.replace(STRING, '""');
  for (const [application, verb, rule, effect] of COMMANDS) {
    const name = applications.find((one) => application.test(one));
    if (name !== undefined && verb.test(code))
      report.danger(rule, `Tells ${name} to ${effect}; this cannot be undone.`);
  }
}
