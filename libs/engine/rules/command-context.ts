/** Where a command itself says in which cluster, account or branch it works, that counts and not the caller's word. */
import { literal, unknown, withText, type Invocation, type Word } from '../command/invocation.js';
import { nameSet } from '../command/name-lists.js';
import type { ContextField } from '../conditions/variables.js';

interface Override {
  /** The options that name it, for each set of programs. */
  readonly options: readonly (readonly [programs: ReadonlySet<string>, option: RegExp])[];
  /** With one of these options it is decided by a file or an address, which cannot be read here. */
  readonly hiddenBy?: RegExp;
  /** The variables that name or hide it, for any program. */
  readonly variables: Readonly<Record<string, 'names' | 'hides'>>;
  /** The commands that change it for those that follow. The first group is the new value. */
  readonly switches?: RegExp;
  /** Those that change it to a value of their own making. */
  readonly logins?: RegExp;
}

const overrides: Partial<Record<ContextField, Override>> = {
  kube_context: {
    options: [
      [nameSet('kubectl oc kubecolor k microk8s.kubectl flux k9s stern istioctl linkerd kn cilium tkn'), /^--context$/],
      [nameSet('helm helm3 helmfile skaffold argocd devspace velero'), /^--kube-?context$/],
    ],
    hiddenBy: /^--(?:kubeconfig|cluster|server|kube-apiserver)(?:=|$)|^-s(?:$|=|https?:)/,
    variables: { HELM_KUBECONTEXT: 'names', HELM_KUBEAPISERVER: 'hides', KUBECONFIG: 'hides' },
    switches:
      /^(?:(?:kubectl|oc|k) (?:.* )?config (?:use-context|use|set current-context)|kubectx|kubectl ctx)(?: --)? (\S+)/,
    logins:
      /^(?:aws .*\bupdate-kubeconfig|(?:gcloud|az) .*\bget-credentials|oc login|kubectl (?=.*\bset-context ).*--cluster)\b/,
  },
  cloud_profile: {
    options: [
      [nameSet('aws sam cdk eksctl eb copilot oci'), /^--profile$/],
      [nameSet('serverless sls'), /^--aws-profile$/],
      [nameSet('gcloud'), /^--configuration$/],
      [nameSet('az'), /^--subscription$/],
    ],
    variables: { AWS_PROFILE: 'names', AWS_DEFAULT_PROFILE: 'names', CLOUDSDK_ACTIVE_CONFIG_NAME: 'names' },
    switches: /^(?:gcloud config configurations activate|az account set (?:-s|--subscription)|aws-vault exec)[ =](\S+)/,
  },
  branch: { options: [], variables: {}, switches: /^git (?:checkout|switch)(?: -[bBcCqf])* ([^\s-]\S*|-)(?: \S+)?$/ },
};

const SWITCHERS = nameSet('kubectl oc k kubectx gcloud az aws aws-vault git');

function optionValue(args: readonly Word[], option: RegExp): Word | undefined {
  const at = args.findLastIndex(({ text }) => text.startsWith('--') && option.test(text.replace(/=.*/s, '')));
  const word = args[at];
  return word?.text.includes('=') ? withText(word, word.text.replace(/^[^=]*=/, '')) : word && args[at + 1];
}

/** What the invocation's own options or variables say, if they say anything. */
export function contextNamedBy({ program, args, env }: Invocation, field: ContextField): Word | undefined {
  const override = overrides[field];
  if (!override) return undefined;
  const { options, hiddenBy, variables } = override;
  const option = options.find(([programs]) => programs.has(program))?.[1];
  if (!option && env.size === 0) return undefined;
  const end = args.findIndex(({ text }) => text === '--');
  const own = end < 0 ? args : args.slice(0, end);
  const hiding = option && own.find(({ text }) => hiddenBy?.test(text));
  const named = option && optionValue(own, option);
  if (hiding) return unknown(hiding.text);
  if (named?.text) return named;
  // Helm's variables mean nothing to kubectl.
  const set = Object.keys(variables).filter(
    (name) => env.get(name)?.text && (!name.startsWith('HELM') || program.startsWith('helm')),
  );
  const hider = set.find((name) => variables[name] === 'hides');
  return hider ? unknown(`$${hider}`) : env.get(set[0] ?? '');
}

/** The values that the command switches to. A switch can fail or stand in a loop, so any of them may hold at any point. */
export function contextSwitches(invocations: readonly Invocation[], field: ContextField): Word[] {
  const { switches, logins } = overrides[field] ?? {};
  if (!switches || invocations.length < 2) return [];
  const switching = invocations.filter(({ program, args }) => SWITCHERS.has(program) && args.length <= 16);
  return switching.flatMap(({ program, args }) => {
    const line = [program, ...args.map(({ text }) => text)].join(' ');
    if (logins?.test(line)) return unknown(program);
    const value = switches.exec(line)?.[1];
    if (value === undefined) return [];
    return value !== '-' && args.every(({ known }) => known) ? literal(value) : unknown(value);
  });
}
