import { type RefObject, useEffect, useRef, useState } from 'react';

interface Follow {
  scrollerRef: RefObject<HTMLDivElement | null>;
  contentRef: RefObject<HTMLDivElement | null>;
  following: boolean;
  follow: () => void;
}

const slackPx = 32;

/** Keeps the end of growing content in view, until the reader scrolls up. */
export function useFollow(enabled: boolean): Follow {
  const scrollerRef = useRef<HTMLDivElement>(null);
  const contentRef = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);

  useEffect(() => {
    const scroller = scrollerRef.current;
    const content = contentRef.current;
    if (!enabled || !scroller || !content) return;
    let lastTop = scroller.scrollTop;

    const onScroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      // Growth also leaves a gap below, so only a move upwards counts as leaving the end.
      if (scrollHeight - scrollTop - clientHeight < slackPx) setFollowing(true);
      else if (scrollTop < lastTop) setFollowing(false);
      lastTop = scrollTop;
    };
    const resizes = new ResizeObserver(() => scroller.scrollTo({ top: scroller.scrollHeight }));

    scroller.addEventListener('scroll', onScroll);
    if (following) for (const element of [scroller, content]) resizes.observe(element);
    return (): void => {
      scroller.removeEventListener('scroll', onScroll);
      resizes.disconnect();
    };
  }, [enabled, following]);

  return { scrollerRef, contentRef, following, follow: () => setFollowing(true) };
}
