/** The cluster and the cloud account that a command would act on, unless it names others. */
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { RequestContext } from '#contract';
import { folderFrom } from '#files';
import { orNothing, textIn } from './disk.js';

/** Generous, since a rule on the cluster sees only what is sent. */
const cloudWord =
  /kube|k8s|helm|kustomize|cluster|cloud|deploy|terra(?:form|grunt|mate)|pulumi|ansible|serverless|skaffold|argo|velero|linkerd|azure|boto|gsutil|devspace|telepresence|crossplane|s[35]cmd|ctl(?![a-z])|(?<![a-z])(?:aws|az|azd|azcopy|gcp|gke|eks|aks|bq|s3|k|oc|kn|k9s|k3[sd]|kind|kops|kapp|tkn|tk|flux|tilt|stern|garden|werf|cilium|tofu|tf|cdk(?:tf)?|sam|sls|sst|eb|amplify|copilot|chalice|zappa|packer|firebase|rclone|sops|dbt|nomad|vault)(?![a-z])/i;

export const mayUseCloud = (text: string): boolean => cloudWord.test(text);

const variable = (...names: string[]): string | undefined => names.map((name) => process.env[name]).find(Boolean);

/** Of several files, the first that names one wins. A file may be YAML or JSON. */
function kubeContext(): string | undefined {
  const files = variable('KUBECONFIG')?.split(delimiter) ?? [join(homedir(), '.kube', 'config')];
  const setting = /(?:^current-context|"current-context")[ \t]*:[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s#][^\r\n]*))/m;
  for (const file of files) {
    const [, double, single, bare] = setting.exec(textIn(file, 16 << 20) ?? '') ?? [];
    const name = double ?? single ?? bare?.split(/\s#/)[0]?.trim();
    if (name) return name;
  }
  return undefined;
}

function gcloudConfiguration(): string | undefined {
  const { APPDATA } = process.env;
  const folder = folderFrom('CLOUDSDK_CONFIG', APPDATA ? 'AppData/Roaming/gcloud' : '.config/gcloud');
  return variable('CLOUDSDK_ACTIVE_CONFIG_NAME') ?? textIn(join(folder, 'active_config'), 1024)?.trim();
}

function azureSubscription(): string | undefined {
  const text = textIn(join(folderFrom('AZURE_CONFIG_DIR', '.azure'), 'azureProfile.json'))?.trim();
  const name: unknown =
    text &&
    orNothing(() => JSON.parse(text).subscriptions.find(({ isDefault }: { isDefault: boolean }) => isDefault).name);
  return typeof name === 'string' ? name : undefined;
}

const providers = [
  {
    word: /\b(?:aws|boto3?|eksctl|cdk|sam)\b/i,
    profile: () => variable('AWS_PROFILE', 'AWS_DEFAULT_PROFILE', 'AWS_VAULT'),
  },
  { word: /\b(?:gcloud|gsutil|bq)\b/i, profile: gcloudConfiguration },
  { word: /\b(?:az|azd|azcopy)\b/i, profile: azureSubscription },
];

/** The profile is that of the provider that the text names or, if it names none, of the first that has one. */
export function cloudContext(text: string): RequestContext {
  const named = providers.filter(({ word }) => word.test(text));
  const profiles = (named.length > 0 ? named : providers).map(({ profile }) => profile());
  return { kube_context: kubeContext(), cloud_profile: profiles.find(Boolean) };
}
