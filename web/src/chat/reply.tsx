import { memo, type ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';

const components: Components = {
  // A picture would be fetched from wherever a page talked the model into naming.
  img: ({ alt }) => alt,
  a: ({ href, children }) =>
    href && /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer" className="link underline">
        {children}
      </a>
    ) : (
      children
    ),
};

/** Only a model writes Markdown. Other replies quote pages and people, and stay as they are. */
export const Reply = memo(function Reply({ text, byModel }: { text: string; byModel: boolean }): ReactNode {
  return (
    <div className="markdown">{byModel ? <Markdown components={components}>{text}</Markdown> : <p>{text}</p>}</div>
  );
});
