import { describe, expect, it } from 'vitest';
import { fittingOffers } from './fitting.ts';
import { isPageAddress, speaksOfList, wayOfCaption, wayOfNames } from './pager-words.ts';

describe('the suggestions that fit a value', () => {
  it.each([
    ['Paris', ['Parma, Italy', 'Paris, France'], ['Paris, France']],
    ['Iberia', ['Iberia Express', 'iberia'], ['iberia']],
    ['York', ['New York, USA', 'York, England'], ['York, England']],
    ['Heathrow', ['London Heathrow (LHR)'], ['London Heathrow (LHR)']],
    ['Zurich', ['Zürich, Switzerland'], ['Zürich, Switzerland']],
    ['Ann Lee', ['Ann Leeson <al@example.com>', 'Ann Lee <ann@example.com>'], ['Ann Lee <ann@example.com>']],
    ['Ann', ['Anna <ann@example.com>', 'Ann-Marie Roe'], []],
    ['Ann', ['Ann Lee', 'Ann Roe'], ['Ann Lee', 'Ann Roe']],
    ['C', ['C++', 'C#'], []],
    ['Oslo', ['No results for Oslo', 'Add "Oslo"…'], []],
  ])('%s among %j', (value, texts, expected) => {
    const { fitting } = fittingOffers(
      value,
      texts.map((text) => ({ text, parts: [text] })),
    );
    expect(fitting.map(({ text }) => text)).toEqual(expected);
  });
});

describe('a pager', () => {
  it.each([
    ['Next »', 'next'],
    ['Go to previous page', 'previous'],
    ['Older posts', 'next'],
    ['›', 'next'],
    ['»', 'last'],
    ['Load 20 more', 'more'],
    ['Next step', undefined],
    ['Next slide', undefined],
    ['Save and next', undefined],
    ['Show more details', undefined],
    ['Back', undefined],
  ])('reads %s as %s', (caption, way) => expect(wayOfCaption(caption)).toBe(way));

  it('is not known by a bare Next or More', () => {
    const captions = ['Next', 'Next »', 'Weiter', 'More…', 'Next page', 'Older posts', 'Load more'];
    expect(captions.filter(speaksOfList)).toEqual(['Next page', 'Older posts', 'Load more']);
  });

  it('reads an icon', () => {
    expect(['fa fa-chevron-right', 'KeyboardArrowLeftIcon', 'pull-right'].map(wayOfNames)).toEqual([
      'next',
      'previous',
      undefined,
    ]);
  });

  it.each([
    ['/orders', '/orders?page=2', true],
    ['/blog/', '/blog/page/2/', true],
    ['/orders?offset=20', '/orders', true],
    ['/orders/17', '/orders/18', false],
    ['/order?id=17', '/order?id=18', false],
    ['/order?id=17&page=1', '/order?id=18&page=2', false],
    ['/orders', '/customers?page=2', false],
  ])('from %s to %s: %s', (here, link, expected) => {
    expect(isPageAddress(new URL(link, 'http://shop.test'), new URL(here, 'http://shop.test'))).toBe(expected);
  });
});
