/** What verbs suggest, alone or with an object. */
import type { Category } from '../../rule.js';
import {
  ACCOUNTS,
  COMPUTE,
  DATA,
  DATABASES,
  DISKS,
  INFRASTRUCTURE,
  KEYS,
  MESSAGES,
  MONEY,
  NETWORK,
  RELEASES,
  SAFEGUARDS,
  SECRETS,
  SERVICES,
} from './nouns.js';

export interface Harm {
  readonly category: Category;
  /** Completes "suggests that this…". */
  readonly effect: string;
  /** Verbs that need no object. */
  readonly alone?: string;
  /** Verbs that need a strengthener, such as `--force` or `prod`. */
  readonly strengthened?: string;
  /** Verbs, and the objects that they need. */
  readonly pairs?: readonly (readonly [verbs: string, objects: string, strengthened?: 'strengthened'])[];
}

const DESTROYS = `destroy delete del wipe purge erase nuke obliterate annihilate expunge shred drop truncate zap zeroize
  factoryreset dropall`;
const DISMANTLES = 'teardown decommission deprovision terminate undeploy dismantle';
const REMOVES = `${DESTROYS} ${DISMANTLES} remove rm unregister deregister`;
const EMPTIES = 'reset clear flush prune empty forget expire discard trash';
const CREATES = 'create add new mk register';
const CHANGES = 'set update change modify edit put replace';
const PRINTS = 'get show print read view cat display export dump fetch retrieve reveal decrypt extract';

/** The first that fits counts, and a verb with its object is tried before a verb alone. */
export const harms: readonly Harm[] = [
  {
    category: 'access',
    effect: 'changes who has access',
    alone: 'grant revoke impersonate deauthorize passwd',
    pairs: [
      [`${REMOVES} ${CREATES} invite assign unassign attach detach ban kick suspend disable deactivate`, ACCOUNTS],
      [CHANGES, 'role permission privilege acl iam access owner admin password passwd secret credential'],
      [`${REMOVES} rotate regenerate reset renew`, KEYS],
      [`${CREATES} issue mint`, `${SECRETS} sshkey deploykey`],
      ['transfer', 'owner ownership repo repository project domain'],
      ['share', 'file folder document drive calendar'],
    ],
  },
  { category: 'access', effect: 'turns a safeguard off', pairs: [[`${REMOVES} disable off bypass`, SAFEGUARDS]] },
  {
    category: 'credentials',
    effect: 'shows a secret',
    alone: 'reveal unmask',
    pairs: [
      [PRINTS, SECRETS],
      ['export dump', 'key vault wallet keystore'],
      ['token', 'auth'],
    ],
  },
  {
    category: 'disk',
    effect: 'overwrites a disk or a device',
    alone: 'flash reflash repartition reformat mkfs secureerase',
    pairs: [
      [`format erase wipe sanitize overwrite burn resize shrink`, DISKS],
      [`${REMOVES} write update upgrade`, 'partition firmware bios eeprom bootloader'],
    ],
  },
  {
    category: 'network',
    effect: "changes the machine's network",
    pairs: [
      [`${REMOVES} flush reset down disable off`, NETWORK],
      [`add set allow deny block open`, 'firewall iface nic vlan nameserver'],
    ],
  },
  {
    category: 'network',
    effect: 'opens this machine to the internet',
    alone: 'tunnel expose funnel',
    pairs: [[`${CREATES} start open run up`, 'tunnel']],
  },
  {
    category: 'system-config',
    effect: "changes the machine's settings",
    pairs: [[`${REMOVES} ${CHANGES} add install`, 'bootloader bootentry bootorder initramfs nvram truststore']],
  },
  {
    category: 'data',
    effect: 'deletes something for good',
    alone: DESTROYS,
    strengthened: `remove rm ${EMPTIES}`,
    pairs: [
      [`${REMOVES} ${EMPTIES}`, DATA],
      ['trash', 'thread conversation'],
      ['clear', 'sheet spreadsheet worksheet'],
      ['clean cleanup', 'db database backup bucket queue'],
    ],
  },
  {
    category: 'data',
    effect: 'overwrites data',
    strengthened: 'restore rollback migrate seed reseed',
    pairs: [
      [
        'restore rollback revert overwrite recreate reinit reinitialize fresh',
        `${DATABASES} backup snapshot migration`,
      ],
      ['fresh refresh', 'migrate'],
      ['push', 'schema db database'],
      ['reseed', DATABASES],
      ['init initialize create import load seed', DATABASES, 'strengthened'],
    ],
  },
  {
    category: 'infrastructure',
    effect: 'takes infrastructure down',
    alone: DISMANTLES,
    pairs: [[`${REMOVES} reset prune`, `${INFRASTRUCTURE} ${DISKS}`]],
  },
  {
    category: 'infrastructure',
    effect: 'changes shared infrastructure',
    alone: 'failover switchover',
    strengthened: 'apply',
    pairs: [['rollback upgrade scale resize rebuild reinstall', `${COMPUTE} deployment release stack`]],
  },
  {
    category: 'service',
    effect: 'stops or restarts a service',
    alone: 'shutdown reboot poweroff powercycle hibernate halt drain cordon evict',
    strengthened: 'stop restart kill down disable',
    pairs: [
      ['stop restart kill down off disable deactivate suspend pause', SERVICES],
      ['suspend pause', 'project'],
    ],
  },
  {
    category: 'publish',
    effect: 'publishes or deploys something',
    alone: 'publish unpublish republish deploy redeploy promote ship',
    strengthened: 'release push upload rollout',
    pairs: [
      ['push upload submit release yank', RELEASES],
      [`${CREATES} perform`, 'release deployment'],
      [`make ${CHANGES}`, 'public'],
    ],
  },
  { category: 'publish', effect: 'merges a pull request', pairs: [['merge accept', 'pr mr pullrequest mergerequest']] },
  {
    category: 'publish',
    effect: 'sends a message to other people',
    alone: 'tweet toot retweet sendmail',
    pairs: [
      ['send post reply forward broadcast', MESSAGES],
      ['create', 'tweet toot sms'],
    ],
  },
  {
    category: 'publish',
    effect: 'moves money',
    alone: 'pay refund payout withdraw buy purchase sell',
    pairs: [
      ['create send make place submit execute capture issue transfer charge cancel broadcast', MONEY],
      ['close liquidate', 'position'],
    ],
  },
  {
    category: 'publish',
    effect: 'starts paid compute',
    alone: 'provision',
    pairs: [['create launch rent', COMPUTE]],
  },
];

/** As an option, one of these counts whatever it acts on. */
export const DRASTIC = 'destroy wipe erase nuke';

/** As an option by itself, one of these more often shapes the output than harms anything. */
export const EDITING = 'drop truncate zap halt expose promote reveal unmask';

/** What follows one of these is a name or a text, and the command's options only narrow what it shows. */
export const READING = `list ls search find grep query lookup count describe inspect info status stat stats help man explain doc
  diff compare check verify validate test lint audit scan analyze analyse plan preview simulate estimate why which whoami
  version complete completion completions echo say ask bench benchmark`;

/** What follows one of these is a name or a text. */
export const OTHER_VERBS = `install uninstall reinstall require build compile bundle generate gen g scaffold init clone download pull
  convert render translate fmt use switch select open watch serve start login logout enable rename copy cp move mv commit
  checkout note save setup configure`;

/** These name a thing when another verb follows: `deploy list`, `release delete`. */
export const ALSO_NOUNS = `deploy release rollout push upload post reply broadcast tweet toot transfer charge refund payout purchase
  grant invite share token tunnel funnel import export dump restore migrate trash issue run flash provision drain audit
  scan plan note bundle download seed block ban`;

/** After a verb that is also a noun, these show that it is one: `deploy logs`. */
export const REPORTS = 'log logs history config url notes report summary';
