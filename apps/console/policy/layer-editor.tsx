/** Edits a layer: its files, their problems as one types, and the way to publication. */
import { useRef, useState } from 'react';
import type { PolicyDraft, PolicyProblem, StoredPolicy } from '#client';
import { Text } from '../actions/text.js';
import { Button } from '../design/button.js';
import { Confirm } from '../design/confirm.js';
import { Loaded, Loading } from '../design/states.js';
import { Badge, Notice } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { fileOf } from './draft.js';
import { Editor, type EditorHandle } from './editor.js';
import { FileTabs } from './file-tabs.js';
import { Problems, useProblems } from './problems.js';
import { ReviewDialog } from './review-dialog.js';
import { TheirChanges } from './their-changes.js';
import { useDraft, usePublished, type Editing } from './use-draft.js';

const starter = `approvals:
  timeout: 300 # seconds; no answer means deny
  deny:
    - "git push --force*"
  ask:
    - "kubectl apply *"

tests: # run at every publication
  - { command: "git push --force origin main", expect: deny }
`;

interface DraftProps {
  published: StoredPolicy;
  onPublished: (revision: number) => void;
}

export function LayerEditor({ fleet }: { fleet: string | null }) {
  // Until one's own publication has been read back, the text that it replaced must not pass for what is in force.
  const [own, setOwn] = useState(0);
  return (
    <Loaded query={usePublished(fleet)}>
      {(published) =>
        published.revision < own ? <Loading /> : <DraftLoader published={published} onPublished={setOwn} />
      }
    </Loaded>
  );
}

function DraftLoader(props: DraftProps) {
  return <Loaded query={useDraft(props.published)}>{(editing) => <DraftEditor {...props} editing={editing} />}</Loaded>;
}

function DraftEditor({ published, onPublished, editing }: DraftProps & { editing: Editing }) {
  const { document, edit, isChanged, isBehind } = editing;
  const [chosen, setChosen] = useState<string>();
  // What is reviewed is what is published, whatever arrives while the dialog is open.
  const [reviewed, setReviewed] = useState<{ draft: PolicyDraft; base: number }>();
  const [comment, setComment] = useState('');
  const editor = useRef<EditorHandle>(null);
  const checked = useProblems(document, published.fleet);

  const fileText = chosen === undefined ? undefined : fileOf(document, chosen);
  const file = fileText === undefined ? undefined : chosen;
  const write = (text: string) =>
    edit(
      file === undefined ? { ...document, source: text } : { ...document, files: { ...document.files, [file]: text } },
    );

  function goTo(problem: PolicyProblem) {
    setChosen(problem.file);
    requestAnimationFrame(() => editor.current?.goTo(problem.line));
  }

  return (
    <>
      {isBehind && <TheirChanges published={published} base={editing.base} onMerge={editing.catchUp} />}
      {published.revision === 0 && !isChanged && (
        <Notice
          tone="accent"
          actions={<Button onClick={() => edit({ ...document, source: starter })}>Start from an example</Button>}
        >
          This layer is empty, so {published.fleet ? "the organisation's policy holds" : 'the built-in rules hold'}{' '}
          unchanged.
        </Notice>
      )}
      <div className="row apart">
        <p className="row faint">
          {isChanged ? (
            <Badge tone="accent">Unpublished draft</Badge>
          ) : (
            published.revision > 0 && <Badge tone="allow">In force</Badge>
          )}
          {published.author && published.published_at && (
            <span>
              {isChanged ? 'In force is revision' : 'Revision'} {published.revision} by{' '}
              <Text>{published.author.id}</Text>, <When time={published.published_at} />
            </span>
          )}
        </p>
        <div className="row">
          {isChanged && (
            <Confirm
              action="Discard"
              subject="your draft"
              run={async () => editing.discard()}
              refreshes={[]}
              confirmation="The draft is discarded."
            >
              <p>The editor goes back to what is published.</p>
            </Confirm>
          )}
          <Button
            look="primary"
            disabled={!isChanged || isBehind || !checked.isValid}
            onClick={() => setReviewed({ draft: { ...document, fleet: published.fleet }, base: editing.base })}
          >
            Review and publish
          </Button>
        </div>
      </div>
      <div className="card">
        <FileTabs document={document} open={file} onOpen={setChosen} onEdit={edit} />
        <Editor
          ref={editor}
          file={file}
          text={fileText ?? document.source}
          problems={checked.isCurrent ? checked.problems : undefined}
          onChange={write}
        />
        <Problems {...checked} document={document} onGoTo={goTo} />
      </div>
      {reviewed && (
        <ReviewDialog
          {...reviewed}
          newer={published.revision > reviewed.base ? published.revision : undefined}
          comment={comment}
          onComment={setComment}
          onClose={() => setReviewed(undefined)}
          onPublished={(revision) => {
            onPublished(revision);
            editing.discard();
            setComment('');
          }}
        />
      )}
    </>
  );
}
