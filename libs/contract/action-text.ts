/** An action and its context, as a person reads them. */
import type { Action, RequestContext } from './requests.js';

export function actionText(action: Action): string {
  switch (action.kind) {
    case 'command':
      return action.command;
    case 'url':
      return action.url;
    case 'file':
      return `${action.operation} ${action.path}`;
    case 'tool':
      return `${action.server}/${action.name} ${JSON.stringify(action.arguments ?? {})}`;
    case 'container': {
      const mounts = (action.mounts ?? []).map(
        (mount) => `-v ${typeof mount === 'string' ? mount : [mount.source, mount.target].filter(Boolean).join(':')}`,
      );
      return ['container', ...(action.flags ?? []), ...mounts, action.image].join(' ');
    }
    case 'message':
      return `message from ${action.user_id} on ${action.platform}`;
  }
}

/** In the order in which they are shown: what an approver most needs comes first. */
export const contextNames = {
  kube_context: 'default cluster',
  cloud_profile: 'default cloud profile',
  branch: 'branch',
  repository: 'repository',
  workspace: 'workspace',
  unsaved: 'unsaved work',
} satisfies Partial<Record<keyof RequestContext, string>>;

export const contextFields = Object.keys(contextNames) as (keyof typeof contextNames)[];

const mostUnsaved = 5;

/** The fields that were sent and are not empty. */
export function contextEntries(context: RequestContext = {}): { name: string; value: string }[] {
  const { unsaved = [] } = context;
  const more = unsaved.length > mostUnsaved ? ` and ${unsaved.length - mostUnsaved} more` : '';
  const texts = { ...context, unsaved: unsaved.slice(0, mostUnsaved).join(', ') + more };
  return contextFields.flatMap((field) => (texts[field] ? { name: contextNames[field], value: texts[field] } : []));
}
