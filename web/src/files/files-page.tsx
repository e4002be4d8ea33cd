'use client';

import { fileSize, type UserFile } from '@watch-and-learn/contracts';
import { Download, FileDown, Files, FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { path, request } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { runAddress, sessionAddress } from '../shell/addresses.ts';
import { ButtonLink, DownloadLink } from '../ui/button.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { moment } from '../ui/format.ts';
import { ItemRow } from '../ui/item-row.tsx';
import { ListCard, Page, PageHeader } from '../ui/page.tsx';
import { EmptyState } from '../ui/states.tsx';
import { contentAddress } from './file-link.tsx';
import { UploadButton } from './upload-button.tsx';

function FileRow({ file, onDeleted }: { file: UserFile; onDeleted: () => void }): ReactNode {
  const { id, name, source, runId, sessionId } = file;
  const isDownload = source === 'download';
  return (
    <ItemRow
      icon={isDownload ? FileDown : FileUp}
      title={name}
      facts={[fileSize(file.bytes), `${isDownload ? 'Downloaded' : 'Uploaded'} ${moment(file.createdAt)}`]}
    >
      {sessionId && (
        <ButtonLink variant="quiet" size="small" href={runId ? runAddress(runId) : sessionAddress(sessionId)}>
          {runId ? 'Its run' : 'Its session'}
        </ButtonLink>
      )}
      <DownloadLink variant="quiet" size="small" href={contentAddress(file)} download={name}>
        <Download />
        <span className="max-sm:sr-only">Save</span>
      </DownloadLink>
      <DeleteButton
        label="Delete"
        question={`Delete “${name}”?`}
        consequence={
          isDownload
            ? 'Links to it in runs and batches will stop working.'
            : 'A routine that reuses it will need another file.'
        }
        onConfirm={() => request('DELETE', path`/files/${id}`).then(onDeleted)}
      />
    </ItemRow>
  );
}

export function FilesPage(): ReactNode {
  const files = useList<UserFile>('/files');
  const upload = (
    <UploadButton variant="primary" multiple onUploaded={files.reload}>
      Upload files
    </UploadButton>
  );
  return (
    <Page>
      <PageHeader title="Files" text="What you give to pages, and what your browsers download. Only you can see them.">
        {Boolean(files.items?.length) && upload}
      </PageHeader>
      <ListCard
        list={files}
        empty={
          <EmptyState
            icon={Files}
            tone="accent"
            title="No files yet"
            text="Upload one to use it in a routine or a batch. Downloads arrive here by themselves."
          >
            {upload}
          </EmptyState>
        }
      >
        {(file) => <FileRow file={file} onDeleted={files.reload} />}
      </ListCard>
    </Page>
  );
}
