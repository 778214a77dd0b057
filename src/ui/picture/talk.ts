/** How the picture differs on a projector. */
import { MARK, type Picture } from '../../picture/picture';
import type { PixelSize } from './use-size';

/** The drawing's smallest type in a talk, in its own pixels. */
export const SMALLEST_TYPE = 11;

/** The same drawing, laid out for a smaller pane and enlarged. On a screen of 1024 × 768, no type is under 16 px. */
export function scaleFor({ rows }: Picture, { width, height }: PixelSize): number {
  const least = (16.05 / SMALLEST_TYPE) * Math.min(1, innerWidth / 1024, innerHeight / 680);
  const lines = rows.length + rows.filter((row) => row.inputs.length > 0 && !row.plainCopy).length;
  return Math.max(1, least, Math.min(2.4, width / 480, height / (70 + lines * 52)));
}

/** Which inputs are lost is the ending. */
export function withoutEnding(picture: Picture): Picture {
  const ending = MARK.lost | MARK.neverRead;
  const strips = picture.strips.map((strip) => ({ ...strip, marks: strip.marks.map((marks) => marks & ~ending) }));
  return { ...picture, strips };
}
