/** Saves the view as it stands, with its title, key and sentence, as a slide that needs no style sheet. */
import { download } from '../widgets/download';
import type { Format } from './toolbar';

const SVG = 'http://www.w3.org/2000/svg';
const PAINT = ['fill', 'fill-opacity', 'stroke', 'stroke-width', 'stroke-dasharray', 'stroke-linejoin', 'opacity'];
const TYPE = ['font-family', 'font-size', 'font-weight', 'font-style', 'text-anchor', 'paint-order'];
const SLIDE = { width: 1200, height: 675, margin: 36, head: 64, foot: 78 };
/** Sharp on a full-HD screen. */
const PNG_SCALE = 2;
const SENTENCE_CHARACTERS = 120;

export const VIEW_SIZE = { width: SLIDE.width - 2 * SLIDE.margin, height: SLIDE.height - SLIDE.head - SLIDE.foot };

export interface SlideContents {
  readonly pane: HTMLElement;
  /** The view is zoomed in, and only the part in sight is wanted. */
  readonly isCropped: boolean;
  readonly key: Element | null;
  readonly title: string;
  readonly sentence: string;
}

export async function savePicture(contents: SlideContents, name: string, format: Format): Promise<void> {
  for (const animation of contents.pane.getAnimations({ subtree: true })) animation.finish();
  const svg = new Blob([new XMLSerializer().serializeToString(slideOf(contents))], { type: 'image/svg+xml' });
  download(`${name}.${format}`, format === 'svg' ? svg : await rasterised(svg));
}

function made(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): Element {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

function slideOf({ pane, isCropped, key, title, sentence }: SlideContents): Element {
  const { width, height, margin, foot } = SLIDE;
  const { color: fill, fontFamily } = getComputedStyle(pane);
  const lines = sentence.replaceAll('`', '').match(new RegExp(`\\S.{0,${SENTENCE_CHARACTERS}}(?=\\s|$)`, 'g')) ?? [];
  return made(
    'svg',
    { width, height, viewBox: `0 0 ${width} ${height}`, fill, 'font-family': fontFamily },
    made('rect', { width, height, fill: getComputedStyle(document.body).backgroundColor }),
    made('text', { x: margin, y: 44, 'font-size': 22, 'font-weight': 600 }, title),
    viewOf(pane, isCropped),
    ...keyOf(key, height - foot + 4),
    ...lines
      .slice(0, 2)
      .map((line, at) => made('text', { x: margin, y: height - 34 + 21 * at, 'font-size': 16 }, line)),
  );
}

function keyOf(key: Element | null, y: number): Element[] {
  let x = SLIDE.margin;
  return [...(key?.querySelectorAll('svg') ?? [])].flatMap((swatch) => {
    const name = swatch.nextSibling?.textContent ?? '';
    const entry = [
      standalone(swatch, new DOMRect(x, y, 18, 15)),
      made('text', { x: x + 23, y: y + 12, 'font-size': 13 }, name),
    ];
    x += 40 + name.length * 7;
    return entry;
  });
}

/** A copy of the pane's drawings or table, fitted to the middle of the slide. */
function viewOf(pane: Element, isCropped: boolean): Element {
  const parts = [...pane.querySelectorAll('svg.figure, th, td')];
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const [left, top] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  const area = isCropped ? pane.getBoundingClientRect() : new DOMRect(left, top, right - left, bottom - top);
  const { x, y, width, height } = area;
  const copies = parts.map((part, at) =>
    part instanceof SVGSVGElement ? standalone(part, boxes[at]) : lettered(part, boxes[at]),
  );
  const cropped = made('svg', { width, height, viewBox: `${x} ${y} ${width} ${height}` }, ...copies);
  return made('svg', { x: SLIDE.margin, y: SLIDE.head, ...VIEW_SIZE, viewBox: `0 0 ${width} ${height}` }, cropped);
}

function standalone(figure: SVGSVGElement, { x, y, width, height }: DOMRect): Element {
  const copy = figure.cloneNode(true) as SVGSVGElement;
  const copies = [...copy.querySelectorAll('*')];
  figure.querySelectorAll('*').forEach((element, index) => {
    const style = getComputedStyle(element);
    const target = copies[index];
    const isText = element.matches('text, tspan');
    if (style.display === 'none' || element.matches('.focus')) target.remove();
    target.removeAttribute('class');
    for (const property of element.tagName === 'g' ? ['opacity'] : isText ? [...PAINT, ...TYPE] : PAINT)
      if (!(property === 'fill' && target.hasAttribute('fill')))
        target.setAttribute(property, style.getPropertyValue(property).replaceAll('px', ''));
  });
  return made(
    'svg',
    { x, y, width, height, viewBox: figure.getAttribute('viewBox') ?? `0 0 ${width} ${height}` },
    ...copy.childNodes,
  );
}

/** A table's cell: its border, and each of its words where the page has put it. */
function lettered(element: Element, { x, y, width, height }: DOMRect): Element {
  const { borderTopWidth, borderTopColor: stroke } = getComputedStyle(element);
  const group = made(
    'g',
    {},
    borderTopWidth === '0px' ? '' : made('rect', { x, y, width, height, fill: 'none', stroke }),
  );
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node?.parentElement; node = texts.nextNode()) {
    const { color: fill, fontSize, fontWeight, fontFamily } = getComputedStyle(node.parentElement);
    const type = {
      fill,
      'font-size': Number.parseFloat(fontSize),
      'font-weight': fontWeight,
      'font-family': fontFamily,
    };
    const lines = new Map<number, { x: number; words: string[] }>();
    for (const { 0: word, index } of (node.textContent ?? '').matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const box = range.getBoundingClientRect();
      const baseline = box.y + box.height * 0.78;
      lines
        .set(baseline, lines.get(baseline) ?? { x: box.x, words: [] })
        .get(baseline)
        ?.words.push(word);
    }
    for (const [baseline, line] of lines)
      group.append(made('text', { ...type, x: line.x, y: baseline }, line.words.join(' ')));
  }
  return group;
}

async function rasterised(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(SLIDE.width * PNG_SCALE, SLIDE.height * PNG_SCALE);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
