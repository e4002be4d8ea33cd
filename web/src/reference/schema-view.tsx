import { Fragment, type ReactNode } from 'react';
import Markdown from 'react-markdown';
import { nameOf, objectsIn, type Schema, variantsOf } from './openapi.ts';

export function Prose({ text }: { text: string | undefined }): ReactNode {
  if (!text) return null;
  return (
    <div className="markdown text-muted">
      <Markdown>{text}</Markdown>
    </div>
  );
}

function typeOf(schema: Schema): ReactNode {
  const { $ref, items, additionalProperties: values } = schema;
  const variants = variantsOf(schema);
  if ($ref) {
    return (
      <a href={`#${nameOf($ref)}`} className="link underline">
        {nameOf($ref)}
      </a>
    );
  }
  if (variants?.every(({ properties }) => properties)) return schema.allOf ? 'all of' : 'one of';
  if (variants) {
    return variants.map((variant, index) => (
      <Fragment key={index}>
        {index > 0 && (schema.allOf ? ' and ' : ' or ')}
        {typeOf(variant)}
      </Fragment>
    ));
  }
  const constants = 'const' in schema ? [schema.const] : schema.enum;
  if (constants) return constants.map((value) => JSON.stringify(value)).join(' | ');
  if (items) return <>array of {typeOf(items)}</>;
  if (!schema.properties && typeof values === 'object') return <>map to {typeOf(values)}</>;
  return [schema.type ?? 'any'].flat().join(' or ') + (schema.format ? ` (${schema.format})` : '');
}

export function Member({ name, note, schema }: { name?: string; note?: string; schema: Schema }): ReactNode {
  const notes = [note, 'default' in schema && `by default ${JSON.stringify(schema.default)}`].filter(Boolean);
  return (
    <div className="space-y-1 py-1.5 text-[13px] wrap-anywhere">
      <p className="flex flex-wrap items-baseline gap-x-2">
        {name && <code className="font-mono font-semibold">{name}</code>}
        <span className="font-mono text-xs text-muted">{typeOf(schema)}</span>
        {notes.length > 0 && <span className="text-xs text-muted italic">{notes.join(', ')}</span>}
      </p>
      <Prose text={schema.description} />
      {objectsIn(schema).map(({ properties = {}, required = [] }, index) => (
        <div key={index} className="mt-2 ml-1 border-l-2 pl-4">
          {Object.entries(properties).map(([key, inner]) => (
            <Member key={key} name={key} note={required.includes(key) ? undefined : 'optional'} schema={inner} />
          ))}
        </div>
      ))}
    </div>
  );
}
