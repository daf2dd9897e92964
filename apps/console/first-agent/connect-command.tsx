/** The one command that connects a machine: it installs the agent package from this server, and then the hook. */
import './connect-command.css';
import { useState } from 'react';
import { Checkbox, SelectField } from '../design/fields.js';
import { Snippet } from '../design/surfaces.js';
import { useSession } from '../sign-in/session.js';

const hosts = {
  claude: 'Claude Code',
  codex: 'Codex CLI',
  gemini: 'Gemini CLI',
  cursor: 'Cursor',
  copilot: 'Copilot',
  hermes: 'Hermes',
};

/** An address may hold what a shell would expand, such as the brackets of IPv6. */
const quoted = (word: string) => (/^[\w:./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`);

/** Without a key that was just issued, a developer's command signs them in, which gets the machine one. */
export function ConnectCommand({ agentKey }: { agentKey?: string }) {
  const { tenant, may } = useSession();
  const [host, setHost] = useState<keyof typeof hosts>('claude');
  const [showsKey, setShowsKey] = useState(false);
  const signsIn = !agentKey && may('developer');
  const { origin } = location;

  // From version 12, npm installs from a URL only if it is told to.
  const install = `npm install --global --allow-remote=all ${quoted(`${origin}/gatehouse-agent.tgz`)}`;
  // `echo` is part of the shell, so the key is in no list of processes.
  const pipe = agentKey && showsKey ? `echo ${quoted(agentKey)} | ` : '';
  const connect = `gatehouse connect ${quoted(origin)} ${host}${signsIn ? ` --tenant ${tenant.id}` : ''}`;
  const aboutKey = signsIn
    ? 'It has you sign in, which gets that machine a key with you as its owner.'
    : pipe
      ? "The key will stay in the shell's history."
      : "It asks for the key, to keep that out of the shell's history.";

  return (
    <div className="connect-command">
      <div className="row">
        <SelectField label="Agent" bare options={hosts} value={host} onChange={setHost} />
        {agentKey && <Checkbox label="Put the key in the command" value={showsKey} onChange={setShowsKey} />}
      </div>
      <Snippet label="the command" text={`${install} && ${pipe}${connect}`} />
      <p className="faint">Run it on the agent's machine, which needs Node 20.19 or later. {aboutKey}</p>
    </div>
  );
}
