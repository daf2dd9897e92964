/** Everything that Gatehouse knows of one host: a coding agent that calls a hook before it uses a tool. */
import type { Action } from '#contract';
import type { Ending } from './calls/endings.js';
import type { CallContext, MovedFolder } from './calls/path-variants.js';
import type { Fields } from './calls/payload.js';
import type { Check } from './doctor/check.js';
import type { Gap } from './doctor/gap.js';
import type { Risk } from './environment/risks.js';
import type { Platform } from './managed/places.js';
import type { Scalar, SettingPlace } from './settings/document.js';
import type { InstalledHook } from './settings/handlers.js';

export interface Host {
  /** As in `gatehouse hook NAME`. */
  readonly name: string;
  readonly title: string;
  readonly beforeCall: BeforeCall;
  /** From what it sends after a tool call, which repeats the call. Undefined if that does not say whether it ran. */
  ending(payload: Fields): Ending | undefined;
  /** It adds to the arguments of its own tools after the hook has judged them, such as a person's answers to a question. */
  readonly amendsOwnTools?: boolean;
  readonly settings: SettingsLayout;
  readonly managed: ManagedLayout;
  readonly environment: Environment;
  readonly doctor: {
    /** The payload that the host would send for this shell command. */
    sampleCall(session: string, command: string): Fields;
    /** What, beside its entry in the settings, decides whether the host calls the hook. */
    checks?(installation: Installation): (Check | false)[];
    /** The ways round the hook that are particular to this host. */
    gaps(): Gap[];
  };
}

/** What the host sends before a tool call, and what it wants to hear. */
interface BeforeCall {
  /** Seconds after which it gives up on a hook whose settings name no time-out. */
  readonly defaultTimeout: number;
  readonly replies: Replies;
  /** For a host that also speaks another's protocol: its replies, if it sent this call to the hook of `named`. */
  recognise?(named: string, payload: Fields): Replies | undefined;
  actions(payload: Fields, context: CallContext): Action[];
  /** Whether, in the mode that it is running in, a person would see a question. By default, if it has a way to ask. */
  isAttended?(payload: Fields): boolean;
  /** For a host whose shell keeps its folder between calls that do not name it. */
  readonly shellSession?: {
    startFolder(payload: Fields): string;
    /** Undefined unless the call runs a command in that shell. */
    useBy(payload: Fields): { hasOwnFolder: boolean } | undefined;
  };
}

export interface Replies {
  /** No opinion, which leaves the host's own prompts in place. Undefined is silence. */
  readonly pass: object | undefined;
  readonly deny: (reason: string) => object;
  /** Only where the host is sure to stop and ask. */
  readonly ask?: (reason: string) => object;
}

/** Where the host keeps its hooks, and how it writes one. */
interface SettingsLayout {
  readonly files: {
    readonly user: () => string;
    readonly project?: string;
    /** A project's settings that are not shared. */
    readonly local?: string;
  };
  readonly events: { readonly beforeCall: string; readonly afterCall: readonly string[]; readonly sessionEnd?: string };
  /** What makes it run a handler without waiting. */
  readonly inBackground?: Fields;
  readonly readsComments?: boolean;
  /** Top-level settings without which the host ignores the file. */
  readonly required?: Fields;
  /** For hosts that put handlers into groups: the matcher that takes every tool. */
  readonly matchAll?: string;
  readonly handler: (command: string) => Fields;
  readonly timeout: { readonly key: string; readonly perSecond?: number; readonly max?: number };
  /** A setting that limits all hooks, whatever their own time-outs. In seconds, and 0 for no limit. */
  readonly overallTimeout?: { readonly place: readonly [section: string, key: string]; readonly byDefault: number };
  readonly failClosed?: Fields;
  /** It lets the call through when the hook cannot start, but runs it in a shell and blocks on exit code 2. */
  readonly needsExitGuard?: boolean;
  /** The setting, if any, that turns all hooks off. */
  readonly offSwitch?: (settings: Fields) => string | undefined;
  /** What a person must still do once the hook is in the file at `path`. */
  readonly nextSteps: (path: string, readSettings: ReadSettings) => string[];
}

/** Where the host keeps an administrator's hooks, and what it takes to pin one there. */
interface ManagedLayout {
  readonly files: Readonly<Record<Platform, string>>;
  /** The other files that it reads with that one. */
  readonly otherFiles?: (path: string) => string[];
  /** What goes into the file beside the hook, so that the host runs it. */
  readonly settings?: (platform: Platform) => (readonly [SettingPlace, Scalar])[];
  /** What a handler has beyond its usual fields, or in their place. */
  readonly handler?: (start: { platform: Platform; script: string; args: readonly string[] }) => Fields;
  /** The top-level setting that keeps it from running the hooks of users and projects. */
  readonly onlyManagedHooks?: string;
  /** The setting of a user or a project, if any, that turns even an administrator's hook off. */
  readonly offSwitch?: (settings: Fields) => string | undefined;
  /** What an administrator must still do. */
  readonly nextSteps?: (platform: Platform) => string[];
}

/** The variables that the host reads, and the ways in which it passes others on to the hook. */
interface Environment {
  /** Its own variables that can redirect or weaken the hook. */
  readonly riskyVariables?: Readonly<Record<string, Risk>>;
  /** Its own folder, if a variable has moved that. */
  readonly movedFolder?: () => MovedFolder;
  /** The variable in which it tells a hook the project's root. */
  readonly projectVariable?: string;
  /** The others that the hook reads to learn where its files are, and that a pinned hook therefore keeps. */
  readonly placeVariables?: readonly string[];
  /** Whether it started this process. The command that ends a session names no host. */
  readonly isCaller?: () => boolean;
  /** The env files that it loads into its own environment, and so into the hook's. */
  readonly userEnvFiles?: () => string[];
  readonly projectEnvFiles?: readonly string[];
  /** Whether it exports the top-level keys of its settings, and not those under `env`. */
  readonly exportsSettings?: boolean;
  /** The event whose hooks can set variables for all later hooks. */
  readonly exportingEvent?: string;
  /** Why the hook may have found no key, although the person has set one. */
  readonly keyAdvice?: string;
}

/** Passed in and not imported, so that the hook's bundle holds no YAML parser. */
export type ReadSettings = (path: string) => Fields;

/** Where the hook finds its key when no variable gives one. */
export interface KeyFile {
  readonly path: string;
  holdsKey(): boolean;
}

/** A hook that the doctor has found. */
export interface Installation {
  readonly path: string;
  readonly settings: Fields;
  readonly hook: InstalledHook;
  /** It is in an administrator's file. */
  readonly isManaged: boolean;
  /** It takes its server and key from the pin. */
  readonly isPinned: boolean;
  readonly keyFile: KeyFile;
  readonly readSettings: ReadSettings;
}
