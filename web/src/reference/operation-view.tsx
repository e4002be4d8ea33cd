import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '../ui/badge.tsx';
import type { Body, Operation } from './openapi.ts';
import { Member, Prose } from './schema-view.tsx';

const methodTones: Record<string, Tone> = { get: 'good', post: 'accent', delete: 'bad' };

/** Browsers open it for a link to `id`, and for a search of the page. */
export function Fold({ id, title, children }: { id: string; title: ReactNode; children: ReactNode }): ReactNode {
  return (
    <details className="group">
      <summary className="flex list-none items-center gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-sunken/50">
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-1">{title}</span>
        <ChevronRight className="text-muted transition-transform group-open:rotate-90" />
      </summary>
      <div id={id} className="scroll-mt-16 space-y-4 border-t bg-canvas/50 px-4 py-3">
        {children}
      </div>
    </details>
  );
}

function BodyView({ title, body }: { title: string; body: Body }): ReactNode {
  return (
    <div>
      <h3 className="text-[13px] font-semibold">{title}</h3>
      {Object.entries(body.content ?? {}).map(([type, { schema = {} }]) => (
        <Member key={type} note={type} schema={schema} />
      ))}
    </div>
  );
}

export function OperationView({ operation }: { operation: Operation }): ReactNode {
  const {
    operationId,
    method,
    path,
    summary,
    description,
    security,
    parameters = [],
    requestBody,
    responses,
  } = operation;
  return (
    <Fold
      id={operationId}
      title={
        <>
          <span className="w-14">
            <Badge label={method.toUpperCase()} tone={methodTones[method] ?? 'warn'} />
          </span>
          <code className="font-mono text-[13px] font-medium wrap-anywhere">{path}</code>
          <span className="text-[13px] text-muted">{summary}</span>
        </>
      }
    >
      <Prose text={[description, security?.length === 0 && 'It needs no sign-in.'].filter(Boolean).join(' ')} />
      {parameters.length > 0 && (
        <div>
          <h3 className="text-[13px] font-semibold">Parameters</h3>
          {parameters.map(({ name, in: place, required, schema, description: about }) => (
            <Member
              key={name}
              name={name}
              note={`in the ${place}${required ? '' : ', optional'}`}
              schema={{ description: about, ...schema }}
            />
          ))}
        </div>
      )}
      {requestBody && <BodyView title="Body" body={requestBody} />}
      {Object.entries(responses).map(([status, body]) => (
        <BodyView key={status} title={status === 'default' ? 'Any error' : `Reply ${status}`} body={body} />
      ))}
    </Fold>
  );
}
